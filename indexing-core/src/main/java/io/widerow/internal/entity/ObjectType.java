package io.widerow.internal.entity;

import com.google.common.base.Throwables;
import io.widerow.entity.ColumnName;
import io.widerow.error.SchemaException;
import io.widerow.error.WiderowException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and makes instances of one Java record class. */
final class RecordType {
  private static final ClassValue<RecordType> TYPES =
      new ClassValue<>() {
        @Override
        protected RecordType computeValue(Class<?> type) {
          try {
            return new RecordType(type);
          } catch (ReflectiveOperationException | java.lang.reflect.InaccessibleObjectException e) {
            throw new SchemaException(
                "Cannot reach record " + type.getName() + "; open its package to io.widerow", e);
          }
        }
      };

  private final List<String> names = new ArrayList<>();
  private final List<Type> types = new ArrayList<>();
  private final List<MethodHandle> accessors = new ArrayList<>();
  private final MethodHandle constructor;

  private RecordType(Class<?> type) throws ReflectiveOperationException {
    RecordComponent[] components = type.getRecordComponents();
    for (RecordComponent component : components) {
      ColumnName column = component.getAnnotation(ColumnName.class);
      names.add(column == null ? component.getName() : column.value());
      types.add(component.getGenericType());
      component.getAccessor().setAccessible(true);
      accessors.add(
          MethodHandles.lookup()
              .unreflect(component.getAccessor())
              .asType(MethodType.genericMethodType(1)));
    }
    Constructor<?> canonical =
        type.getDeclaredConstructor(
            Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
    canonical.setAccessible(true);
    constructor =
        MethodHandles.lookup()
            .unreflectConstructor(canonical)
            .asType(MethodType.genericMethodType(components.length))
            .asSpreader(Object[].class, components.length);
  }

  static RecordType of(Class<?> type) {
    return TYPES.get(type);
  }

  List<String> names() {
    return names;
  }

  Type type(int component) {
    return types.get(component);
  }

  @Nullable Object get(Object instance, int component) {
    try {
      return (Object) accessors.get(component).invokeExact(instance);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  Object create(@Nullable Object[] components) {
    try {
      return (Object) constructor.invokeExact(components);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  Map<String, @Nullable Object> toMap(Object instance) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      fields.put(names.get(i), get(instance, i));
    }
    return fields;
  }

  private static RuntimeException unchecked(Throwable failure) {
    Throwables.throwIfUnchecked(failure);
    return new WiderowException("A record's own code failed", failure);
  }
}
