package fairmark.host;

/** Thrown by what stands in for code that did not compile. Catching it does not save the check. */
public final class Broken extends Error {
    private static final long serialVersionUID = 1L;

    public Broken(int problem) {
        super("this code did not compile");
        Check check = Host.instance().check();
        if (check.fault == null) {
            check.fault = Check.faultNumbered(problem);
        }
    }

    /** Throws from within an expression of any type. */
    public <T> T raise() {
        throw this;
    }
}
