package fairmark.host;

import fairmark.wire.Json;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** An object of the test's. It can stand for any interface: a function for its one method, an object by name. */
final class Callback {
    private final Object id;
    private final boolean callable;
    private final Map<Class<?>, Object> proxies = new HashMap<>();

    Callback(Object id, boolean callable) {
        this.id = id;
        this.callable = callable;
    }

    /** The method of a functional interface, or null. */
    static Method onlyMethod(Class<?> type) {
        Method only = null;
        TreeSet<String> names = new TreeSet<>();
        for (Method method : type.getMethods()) {
            if (Modifier.isAbstract(method.getModifiers()) && !method.getName().equals("equals")) {
                names.add(method.getName());
                only = method;
            }
        }
        return type.isInterface() && names.size() == 1 ? only : null;
    }

    int cost(Class<?> raw) {
        return raw.isInterface() ? 0 : raw == Object.class ? Conversion.VAGUE : Conversion.IMPOSSIBLE;
    }

    Object as(Check check, Type type) {
        Class<?> raw = Generics.raw(type);
        if (!proxies.containsKey(raw)) {
            Object proxy = raw.isInterface()
                    ? Proxy.newProxyInstance(check.loader, new Class<?>[] {raw}, new Forwarder(check, type))
                    : new Object();
            proxies.put(raw, proxy);
            check.encoder.borrowed.put(proxy, id);
        }
        return proxies.get(raw);
    }

    private final class Forwarder implements InvocationHandler {
        private final Check check;
        private final Type declared;
        private final boolean isFunction;

        Forwarder(Check check, Type declared) {
            this.check = check;
            this.declared = declared;
            this.isFunction = callable && onlyMethod(Generics.raw(declared)) != null;
        }

        @Override
        public Object invoke(Object proxy, Method method, Object[] given) throws Throwable {
            Object[] arguments = given == null ? new Object[0] : given;
            if (method.getDeclaringClass() == Object.class) {
                return switch (method.getName()) {
                    case "equals" -> proxy == arguments[0];
                    case "hashCode" -> id.hashCode();
                    default -> "test object";
                };
            }
            if (method.isDefault()) {
                return InvocationHandler.invokeDefault(proxy, method, arguments);
            }
            Host host = Host.instance();
            Object callee = isFunction ? proxy : convert(host.ask("getattr", proxy, Names.snake(method.getName())), Object.class);
            Object result = host.ask("call", callee, Link.tuple(Json.array(arguments)), Link.tuple(List.of()));
            Type wanted = Generics.resolve(method.getGenericReturnType(), declared);
            // One proxy serves every use of the test's object as this interface, whatever its type arguments.
            wanted = Conversion.cost(result, wanted) < Conversion.IMPOSSIBLE ? wanted : method.getGenericReturnType();
            return method.getReturnType() == void.class ? null : convert(result, wanted);
        }

        private Object convert(Object value, Type type) {
            if (Conversion.cost(value, type) >= Conversion.IMPOSSIBLE) {
                throw new ClassCastException(Conversion.typeName(value) + " is not " + type.getTypeName());
            }
            return Conversion.convert(check, value, type);
        }
    }
}
