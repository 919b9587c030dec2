package io.widerow.internal.entity;

import com.google.common.collect.Lists;
import com.google.common.reflect.TypeToken;
import io.widerow.error.SchemaException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the properties of a class and the way to make one, as the driver's mapper would.
 *
 * @param properties in the order of the constructor's parameters, if it has any
 * @param isOrderAssumed whether only the order of the fields says which parameter is which
 */
record ClassProperties(
    Constructor<?> constructor, List<Property> properties, boolean isOrderAssumed) {

  static ClassProperties of(Class<?> type) throws ReflectiveOperationException {
    if (type.isRecord()) {
      return ofRecord(type);
    }
    return Optional.of(type)
        .filter(some -> ObjectType.mayMap(type) && !Modifier.isAbstract(type.getModifiers()))
        .map(some -> new Members(type))
        .flatMap(members -> members.asBean().or(members::asImmutable))
        .orElseThrow(
            () ->
                new SchemaException(
                    type.getName()
                        + " is not a record, a JavaBean, or a class with a constructor for all of its getters; give an EntityMapper or a codec for it"));
  }

  private static ClassProperties ofRecord(Class<?> type) throws ReflectiveOperationException {
    List<Property> properties = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      String name = component.getName();
      properties.add(
          new Property(
              type,
              new MapperAnnotations(List.of(type)),
              name,
              component.getAccessor(),
              null,
              type.getDeclaredField(name)));
    }
    return new ClassProperties(
        type.getDeclaredConstructor(rawTypes(properties).toArray(Class<?>[]::new)),
        properties,
        false);
  }

  private static List<Class<?>> rawTypes(List<Property> properties) {
    return Lists.transform(properties, property -> property.getter().getReturnType());
  }

  /** The fields and methods of a class and its ancestors, its own first. */
  private static final class Members {
    private final Class<?> type;
    private final MapperAnnotations annotations;
    private final List<Field> fields = new ArrayList<>();
    private final List<Method> methods = new ArrayList<>();

    Members(Class<?> type) {
      this.type = type;
      List<Class<?>> ancestors = scannedAncestors(type);
      annotations = new MapperAnnotations(ancestors);
      for (Class<?> ancestor : ancestors) {
        Stream.of(ancestor.getDeclaredFields())
            .filter(field -> !Modifier.isStatic(field.getModifiers()))
            .forEach(fields::add);
        Stream.of(ancestor.getDeclaredMethods())
            .filter(
                method ->
                    !method.isSynthetic()
                        && (method.getModifiers() & (Modifier.STATIC | Modifier.PRIVATE)) == 0)
            .sorted(Comparator.comparing(Method::getName))
            .forEach(methods::add);
      }
    }

    private static List<Class<?>> scannedAncestors(Class<?> type) {
      List<Class<?>> all = new ArrayList<>(TypeToken.of(type).getTypes().rawTypes());
      MapperAnnotations own = new MapperAnnotations(List.copyOf(all));
      String strategy = "HierarchyScanStrategy";
      Class<?> highest = own.value(strategy, "highestAncestor", Class.class).orElse(Object.class);
      boolean withHighest =
          own.value(strategy, "includeHighestAncestor", Boolean.class).orElse(false);
      boolean scans = own.value(strategy, "scanAncestors", Boolean.class).orElse(true);
      all.removeIf(
          ancestor ->
              ancestor != type
                  && (!scans
                      || (ancestor == highest
                          ? !withHighest
                          : ancestor.isAssignableFrom(highest))));
      return all;
    }

    Optional<ClassProperties> asBean() {
      List<Property> properties =
          properties().stream()
              .filter(property -> property.setter() != null && property.isStored())
              .toList();
      boolean mutable =
          annotations.value("PropertyStrategy", "mutable", Boolean.class).orElse(true);
      return Stream.of(type.getDeclaredConstructors())
          .filter(
              constructor ->
                  constructor.getParameterCount() == 0 && mutable && !properties.isEmpty())
          .findFirst()
          .map(constructor -> new ClassProperties(constructor, properties, false));
    }

    Optional<ClassProperties> asImmutable() {
      Map<String, Property> byName = new LinkedHashMap<>();
      properties().stream()
          .filter(property -> property.field() != null && !property.isTransient())
          .sorted(
              Comparator.comparingInt(Property::rank)
                  .thenComparingInt(property -> fields.indexOf(property.field())))
          .forEach(
              some ->
                  byName.put(
                      some.name(),
                      new Property(
                          type, annotations, some.name(), some.getter(), null, some.field())));
      for (Constructor<?> constructor : type.getDeclaredConstructors()) {
        List<String> parameters =
            Stream.of(constructor.getParameters()).map(Parameter::getName).toList();
        boolean named = byName.keySet().containsAll(parameters);
        List<Property> ordered =
            named ? parameters.stream().map(byName::get).toList() : List.copyOf(byName.values());
        if (!ordered.isEmpty()
            && ordered.size() == byName.size()
            && rawTypes(ordered).equals(List.of(constructor.getParameterTypes()))) {
          return Optional.of(new ClassProperties(constructor, ordered, !named));
        }
      }
      return Optional.empty();
    }

    private List<Property> properties() {
      Map<String, Property> found = new LinkedHashMap<>();
      for (Method getter : methods) {
        String name =
            getter.getParameterCount() == 0 && getter.getReturnType() != void.class
                ? propertyOf(getter.getName())
                : null;
        if (name != null) {
          found.putIfAbsent(
              name,
              new Property(
                  type,
                  annotations,
                  name,
                  getter,
                  setterOf(name, getter.getReturnType()),
                  fieldOf(name)));
        }
      }
      return List.copyOf(found.values());
    }

    /** A getter has its field's name, as in the mapper's fluent style, or else a prefix. */
    private @Nullable String propertyOf(String getter) {
      if (fields.stream().anyMatch(field -> field.getName().equals(getter))) {
        return getter;
      }
      int start = getter.startsWith("get") ? 3 : getter.startsWith("is") ? 2 : getter.length();
      if (start == getter.length() || Character.isLowerCase(getter.charAt(start))) {
        return annotations
                .value("PropertyStrategy", "getterStyle", Object.class)
                .filter(style -> style.toString().equals("FLUENT"))
                .isPresent()
            ? getter
            : null;
      }
      String name = Character.toLowerCase(getter.charAt(start)) + getter.substring(start + 1);
      Field field = fieldOf(name);
      return field == null ? name : field.getName();
    }

    private @Nullable Field fieldOf(String name) {
      return fields.stream()
          .filter(field -> field.getName().equalsIgnoreCase(name))
          .max(Comparator.comparing(field -> field.getName().equals(name)))
          .orElse(null);
    }

    /** Kotlin pairs {@code isOpen} with {@code setOpen}. */
    private @Nullable Method setterOf(String name, Class<?> value) {
      List<String> names = List.of("set" + name, name, name.replaceFirst("^is(?=\\p{Lu})", "set"));
      return methods.stream()
          .filter(
              method ->
                  method.getParameterCount() == 1
                      && method.getParameterTypes()[0].isAssignableFrom(value)
                      && names.stream().anyMatch(method.getName()::equalsIgnoreCase))
          .findFirst()
          .orElse(null);
    }
  }
}
