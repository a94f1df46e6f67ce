package fairmark.host;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.List;

/** Reads declared types, which say whether a list of Python integers is a list of Integer, Long or Double. */
final class Generics {
    private Generics() {}

    static Class<?> raw(Type type) {
        if (type instanceof Class<?> plain) {
            return plain;
        }
        if (type instanceof ParameterizedType generic) {
            return raw(generic.getRawType());
        }
        if (type instanceof GenericArrayType array) {
            return raw(array.getGenericComponentType()).arrayType();
        }
        return raw(bound(type));
    }

    /** The type of item number {@code index} of a container; a map's items are key, value, key, value... */
    static Type element(Type type, int index) {
        if (type instanceof Class<?> plain) {
            return plain.isArray() ? plain.getComponentType() : Object.class;
        }
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return arguments[index % arguments.length];
        }
        return type instanceof GenericArrayType array ? array.getGenericComponentType() : element(bound(type), index);
    }

    /** {@code type} with the variables that {@code context} or its supertypes fix, as in {@code extends Bag<Double>}. */
    static Type resolve(Type type, Type context) {
        if (type instanceof TypeVariable<?> variable) {
            Type fixed = argumentFor(variable, context);
            return fixed == null ? type : fixed;
        }
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            for (int i = 0; i < arguments.length; i++) {
                arguments[i] = resolve(arguments[i] instanceof WildcardType ? bound(arguments[i]) : arguments[i], context);
            }
            return new Resolved(generic.getRawType(), arguments, generic.getOwnerType());
        }
        return type;
    }

    private static Type argumentFor(TypeVariable<?> variable, Type context) {
        Class<?> owner = raw(context);
        int index = List.of(owner.getTypeParameters()).indexOf(variable);
        if (index >= 0) {
            return context instanceof ParameterizedType generic ? generic.getActualTypeArguments()[index] : null;
        }
        List<Type> parents = new ArrayList<>(List.of(owner.getGenericInterfaces()));
        if (owner.getGenericSuperclass() != null) {
            parents.add(owner.getGenericSuperclass());
        }
        for (Type parent : parents) {
            Type found = argumentFor(variable, parent);
            if (found instanceof TypeVariable<?> passedOn && passedOn.getGenericDeclaration() == owner) {
                return argumentFor(passedOn, context);
            }
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private record Resolved(Type getRawType, Type[] arguments, Type getOwnerType) implements ParameterizedType {
        @Override
        public Type[] getActualTypeArguments() {
            return arguments.clone();
        }

        @Override
        public String getTypeName() {
            return getRawType.getTypeName();
        }
    }

    private static Type bound(Type type) {
        if (type instanceof WildcardType wildcard) {
            Type[] lower = wildcard.getLowerBounds();
            return lower.length > 0 ? lower[0] : wildcard.getUpperBounds()[0];
        }
        return ((TypeVariable<?>) type).getBounds()[0];
    }
}
