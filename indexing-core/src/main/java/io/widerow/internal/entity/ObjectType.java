package io.widerow.internal.entity;

import com.google.common.base.Defaults;
import com.google.common.base.Throwables;
import io.widerow.error.SchemaException;
import io.widerow.error.WiderowException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads and makes instances of one record, JavaBean or immutable class. */
final class ObjectType {
  private static final ClassValue<ObjectType> TYPES =
      new ClassValue<>() {
        @Override
        protected ObjectType computeValue(Class<?> type) {
          try {
            return new ObjectType(type);
          } catch (ReflectiveOperationException | InaccessibleObjectException e) {
            throw new SchemaException(
                "Cannot reach " + type.getName() + "; open its package to io.widerow", e);
          }
        }
      };

  private final ClassProperties source;
  private final List<String> names = new ArrayList<>();
  private final List<Type> types = new ArrayList<>();
  private final List<MethodHandle> getters = new ArrayList<>();
  private final List<MethodHandle> setters = new ArrayList<>();
  private final MethodHandle constructor;

  private ObjectType(Class<?> type) throws ReflectiveOperationException {
    source = ClassProperties.of(type);
    Constructor<?> declared = source.constructor();
    declared.setAccessible(true);
    MethodHandle creator = MethodHandles.lookup().unreflectConstructor(declared);
    for (Property property : source.properties()) {
      if (property.isStored()) {
        names.add(property.column());
        types.add(property.type());
        getters.add(handle(property.getter()).asType(MethodType.genericMethodType(1)));
        if (property.setter() != null) {
          setters.add(
              handle(property.setter())
                  .asType(MethodType.methodType(void.class, Object.class, Object.class)));
        }
      } else if (declared.getParameterCount() > 0) {
        Object nothing = Defaults.defaultValue(creator.type().parameterType(names.size()));
        creator = MethodHandles.insertArguments(creator, names.size(), new Object[] {nothing});
      }
    }
    creator = creator.asType(creator.type().generic());
    constructor =
        setters.isEmpty()
            ? creator.asSpreader(Object[].class, names.size())
            : MethodHandles.dropArguments(creator, 0, Object[].class);
  }

  private static MethodHandle handle(Method method) throws IllegalAccessException {
    method.setAccessible(true);
    return MethodHandles.lookup().unreflect(method);
  }

  /** Throws a {@link SchemaException} that says why, if {@code type} cannot be mapped. */
  static ObjectType of(Class<?> type) {
    return TYPES.get(type);
  }

  /** Whether it is a class of the application's that may have properties. */
  static boolean mayMap(Class<?> type) {
    return !type.isInterface()
        && !type.isArray()
        && !Enum.class.isAssignableFrom(type)
        && !type.getPackageName().startsWith("java.");
  }

  List<String> names() {
    return names;
  }

  Type type(int property) {
    return types.get(property);
  }

  @Nullable Object get(Object instance, int property) {
    try {
      return (Object) getters.get(property).invokeExact(instance);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  Object create(@Nullable Object[] values) {
    try {
      Object instance = (Object) constructor.invokeExact(values);
      for (int i = 0; i < setters.size(); i++) {
        setters.get(i).invokeExact(instance, values[i]);
      }
      if (source.isOrderAssumed()) {
        checkOrder(instance, values);
      }
      return instance;
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** A constructor may adjust a value, but must not have put it into another property. */
  private void checkOrder(Object instance, @Nullable Object[] values) {
    for (int i = 0; i < values.length; i++) {
      for (int other = 0; other < values.length && values[i] != null; other++) {
        if (types.get(i).equals(types.get(other))
            && !Objects.equals(values[i], values[other])
            && Objects.equals(get(instance, other), values[i])
            && !Objects.equals(get(instance, i), values[i])) {
          throw new SchemaException(
              "The constructor of "
                  + instance.getClass().getName()
                  + " does not take "
                  + names
                  + " in that order; compile it with -parameters");
        }
      }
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
    return new WiderowException("An entity's own code failed", failure);
  }
}
