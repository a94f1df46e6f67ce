package fairmark.host;

import fairmark.wire.Json;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps the student's classes from the tests', JUnit's and ours in a JUnit run.
 *
 * <p>A module that opens nothing would not do: the tests must share the student's package, and JUnit's own public
 * methods reflect for whoever asks. So the student's bytecode is rewritten instead. Reflection starts by asking a
 * class for a member, which goes through the methods below. The classes that offer a way round are never linked.
 */
public final class Guard {
    /** The start of the name that such a class is given, which no loader finds. */
    static final String BARRED = "barred/";

    private static final List<String> WAYS_ROUND = List.of(
            "fairmark/", "org/junit/", "junit/", "org/opentest4j/", "org/mockito/", "net/bytebuddy/", "org/objenesis/",
            "sun/", "com/sun/", "jdk/", "java/beans/", "java/rmi/", "javax/management/", "javax/naming/", "javax/script/",
            "javax/tools/", "javax/swing/UIDefaults", "javax/swing/plaf/synth/", "java/lang/foreign/", "java/lang/instrument/",
            "java/lang/invoke/MethodHandles", "java/lang/ModuleLayer", "java/net/URLClassLoader",
            "java/security/SecureClassLoader", "java/nio/channels/spi/", "java/util/spi/", "java/util/ServiceLoader");
    private static final List<String> HARMLESS = List.of(
            "fairmark/host/Broken", "fairmark/host/Raw", "org/junit/Assert", "junit/framework/Assert",
            "org/junit/jupiter/api/Assertions", "com/sun/net/httpserver/", "java/beans/PropertyChange", "java/beans/PropertyVeto",
            "java/beans/Vetoable");
    private static final Set<String> MEMBERS_ROUND = Set.of(
            "java/lang/ClassLoader.<init>", "java/lang/System.inheritedChannel", "java/lang/System.load",
            "java/lang/System.loadLibrary", "java/lang/Runtime.load", "java/lang/Runtime.loadLibrary",
            "java/lang/management/ManagementFactory.getPlatformMXBean", "java/lang/management/ManagementFactory.getPlatformMXBeans");
    /** Through their members, reflection could do what the rewriting forbids. */
    private static final List<String> NOT_BY_REFLECTION = List.of(
            "java/lang/Class", "java/lang/System", "java/lang/Runtime", "java/lang/reflect/", "java/lang/invoke/", "java/lang/management/");
    private static final Set<String> WATCHED = Set.of(
            "getField", "getFields", "getDeclaredField", "getDeclaredFields", "getMethod", "getMethods", "getDeclaredMethod",
            "getDeclaredMethods", "getConstructor", "getConstructors", "getDeclaredConstructor", "getDeclaredConstructors",
            "getEnclosingMethod", "getEnclosingConstructor", "getRecordComponents", "newInstance");

    /** What the reference reached. It is refused nothing, and nobody else is refused the same. */
    final Set<Object> reached = ConcurrentHashMap.newKeySet();
    final boolean isFree;
    private final Check check;

    Guard(Check check, Map<String, Object> rules) {
        this.check = check;
        isFree = rules.get("free") == Boolean.TRUE;
        reached.addAll(Json.asArray(rules.get("allowed")));
    }

    static boolean watches(String owner, String member) {
        return owner.equals("java/lang/Class") && WATCHED.contains(member);
    }

    boolean bars(String owner, String member) {
        // A student's own package may be called `sun`.
        boolean leadsRound = isWayRound(owner) && ClassLoader.getSystemResource(owner + ".class") != null;
        return (leadsRound || MEMBERS_ROUND.contains(owner + "." + member)) && !allows(owner.replace('/', '.'));
    }

    /** The check has failed, whatever the code then catches. */
    Refusal refuse(String name) {
        Map<String, Object> fault = Json.object("fault", "barred", "name", name, "frames", check.frames(new Throwable().getStackTrace()));
        check.fault = check.fault == null ? fault : check.fault;
        return new Refusal(fault);
    }

    private boolean allows(String name) {
        if (isFree) {
            reached.add(name);
        }
        return reached.contains(name);
    }

    private static boolean isWayRound(String name) {
        return startsWithAny(name, WAYS_ROUND) && !startsWithAny(name, HARMLESS);
    }

    private static boolean startsWithAny(String name, List<String> starts) {
        for (String start : starts) {
            if (name.startsWith(start)) {
                return true;
            }
        }
        return false;
    }

    private static Class<?> permitted(Class<?> type) {
        Check check = Host.instance().check();
        String name = type.getName().replace('.', '/');
        boolean open = type.getClassLoader() == check.loader
                ? !check.loader.isInstructors(type.getName())
                : name.startsWith("java/") && !isWayRound(name) && (!startsWithAny(name, NOT_BY_REFLECTION) || name.endsWith("Exception"));
        if (open || type.isArray() || type.isPrimitive() || check.guard.allows(type.getName())) {
            return type;
        }
        throw check.guard.refuse(type.getName());
    }

    public static Field getField(Class<?> type, String name) throws NoSuchFieldException {
        return permitted(type).getField(name);
    }

    public static Field[] getFields(Class<?> type) {
        return permitted(type).getFields();
    }

    public static Field getDeclaredField(Class<?> type, String name) throws NoSuchFieldException {
        return permitted(type).getDeclaredField(name);
    }

    public static Field[] getDeclaredFields(Class<?> type) {
        return permitted(type).getDeclaredFields();
    }

    public static Method getMethod(Class<?> type, String name, Class<?>[] parameters) throws NoSuchMethodException {
        return permitted(type).getMethod(name, parameters);
    }

    public static Method[] getMethods(Class<?> type) {
        return permitted(type).getMethods();
    }

    public static Method getDeclaredMethod(Class<?> type, String name, Class<?>[] parameters) throws NoSuchMethodException {
        return permitted(type).getDeclaredMethod(name, parameters);
    }

    public static Method[] getDeclaredMethods(Class<?> type) {
        return permitted(type).getDeclaredMethods();
    }

    public static Constructor<?> getConstructor(Class<?> type, Class<?>[] parameters) throws NoSuchMethodException {
        return permitted(type).getConstructor(parameters);
    }

    public static Constructor<?>[] getConstructors(Class<?> type) {
        return permitted(type).getConstructors();
    }

    public static Constructor<?> getDeclaredConstructor(Class<?> type, Class<?>[] parameters) throws NoSuchMethodException {
        return permitted(type).getDeclaredConstructor(parameters);
    }

    public static Constructor<?>[] getDeclaredConstructors(Class<?> type) {
        return permitted(type).getDeclaredConstructors();
    }

    public static Method getEnclosingMethod(Class<?> type) {
        return permitted(type).getEnclosingMethod();
    }

    public static Constructor<?> getEnclosingConstructor(Class<?> type) {
        return permitted(type).getEnclosingConstructor();
    }

    public static RecordComponent[] getRecordComponents(Class<?> type) {
        return permitted(type).getRecordComponents();
    }

    public static Object newInstance(Class<?> type) throws Throwable {
        try {
            Constructor<?> constructor = permitted(type).getDeclaredConstructor();
            // The student's class may use a constructor that is closed to this one.
            constructor.trySetAccessible();
            return constructor.newInstance();
        } catch (NoSuchMethodException absent) {
            throw new InstantiationException(type.getName());
        } catch (InvocationTargetException failed) {
            throw failed.getCause();
        }
    }
}
