package fairmark.host;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;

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

    private static Type bound(Type type) {
        if (type instanceof WildcardType wildcard) {
            Type[] lower = wildcard.getLowerBounds();
            return lower.length > 0 ? lower[0] : wildcard.getUpperBounds()[0];
        }
        return ((TypeVariable<?>) type).getBounds()[0];
    }
}
