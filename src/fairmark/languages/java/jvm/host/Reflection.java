package fairmark.host;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;

/** The members of a class that a test may use: all but the private ones, the inherited included. */
final class Reflection {
    /** The class, its superclasses, then their interfaces. */
    final List<Class<?>> lineage = new ArrayList<>();
    private final List<Method> methods = new ArrayList<>();

    private Reflection(Class<?> type) {
        for (Class<?> ancestor = type; ancestor != null; ancestor = ancestor.getSuperclass()) {
            lineage.add(ancestor);
        }
        for (int i = 0; i < lineage.size(); i++) {
            for (Class<?> implemented : lineage.get(i).getInterfaces()) {
                if (!lineage.contains(implemented)) {
                    lineage.add(implemented);
                }
            }
            methods.addAll(Arrays.asList(lineage.get(i).getDeclaredMethods()));
        }
    }

    static Reflection of(Check check, Class<?> type) {
        Reflection known = check.reflections.get(type);
        if (known == null) {
            known = new Reflection(type);
            check.reflections.put(type, known);
        }
        return known;
    }

    static boolean isStudents(Class<?> type) {
        return type.getClassLoader() instanceof Loader;
    }

    static boolean isStatic(Member member) {
        return Modifier.isStatic(member.getModifiers());
    }

    /** A JDK class's method is often callable only as declared in a public interface; this finds that one. */
    List<Executable> methods(String name) {
        List<Executable> found = new ArrayList<>();
        for (Method method : methods) {
            if (Names.match(name, method.getName()) && !isOverridden(method, found) && opens(method)) {
                found.add(method);
            }
        }
        return found;
    }

    List<Executable> constructors() {
        List<Executable> found = new ArrayList<>();
        for (Executable constructor : lineage.get(0).getDeclaredConstructors()) {
            if (opens(constructor)) {
                found.add(constructor);
            }
        }
        return found;
    }

    Field field(String name) {
        for (Class<?> owner : lineage) {
            for (Field field : owner.getDeclaredFields()) {
                if (Names.match(name, field.getName()) && opens(field)) {
                    return field;
                }
            }
        }
        return null;
    }

    /** The names that a test could use, or else only the private ones. */
    TreeSet<String> names(boolean hidden) {
        List<Member> members = new ArrayList<>(methods);
        for (Class<?> owner : lineage) {
            members.addAll(Arrays.asList(owner.getDeclaredFields()));
        }
        TreeSet<String> names = new TreeSet<>();
        for (Member member : members) {
            boolean relevant = isStudents(member.getDeclaringClass()) || !isStudents(lineage.get(0));
            if (relevant && !member.isSynthetic() && Modifier.isPrivate(member.getModifiers()) == hidden) {
                names.add(member.getName());
            }
        }
        return names;
    }

    private static boolean isOverridden(Method method, List<Executable> earlier) {
        for (Executable other : earlier) {
            if (other.getName().equals(method.getName())
                    && Arrays.equals(other.getParameterTypes(), method.getParameterTypes())) {
                return true;
            }
        }
        return false;
    }

    private static <T extends AccessibleObject & Member> boolean opens(T member) {
        return !Modifier.isPrivate(member.getModifiers()) && !member.isSynthetic() && member.trySetAccessible();
    }
}
