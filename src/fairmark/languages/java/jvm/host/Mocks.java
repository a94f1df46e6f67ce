package fairmark.host;

/** Mockito, if the assignment has it. It takes seconds to start, which are not the student's. */
final class Mocks {
    private static final boolean PRESENT = Boolean.getBoolean("fairmark.mocks");

    private Mocks() {}

    static void warmUp() {
        call("mock", new Class<?>[] {Class.class}, Runnable.class);
    }

    /** A test that failed halfway through its stubbing would otherwise fail the next one. */
    static void forgetUnfinishedStubbing() {
        call("validateMockitoUsage", new Class<?>[0]);
    }

    private static void call(String method, Class<?>[] parameters, Object... arguments) {
        try {
            if (PRESENT) {
                Class.forName("org.mockito.Mockito").getMethod(method, parameters).invoke(null, arguments);
            }
        } catch (ReflectiveOperationException | LinkageError theTestsWillSay) {
            return;
        }
    }
}
