package cloud;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/** Limits the calls that reach any service. */
public class QuotaProxy implements InvocationHandler {
    private final Object target;
    private int remaining = 1000;

    private QuotaProxy(Object target) {
        this.target = target;
    }

    public static <T> T guard(Class<T> service, T target) {
        Class<?>[] interfaces = {service};
        return service.cast(Proxy.newProxyInstance(service.getClassLoader(), interfaces, new QuotaProxy(target)));
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Exception {
        if (remaining-- <= 0) {
            throw new IllegalStateException("quota used up");
        }
        return method.invoke(target, arguments);
    }
}
