package fairmark.compiler;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import fairmark.wire.ClassFile;
import fairmark.wire.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.DiagnosticListener;
import javax.tools.JavaFileObject;

/** Compiles, cuts out what javac refuses, and compiles again, until what is left has no errors. */
final class Compilation implements Callable<Map<String, Object>>, TaskListener, DiagnosticListener<JavaFileObject> {
    private static final int MOST_ROUNDS_PER_FILE = 40;

    private final Javac javac;
    private final Map<String, Object> request;
    private final List<Unit> units = new ArrayList<>();
    private final Problems problems;
    private final List<Complaint> complaints = new ArrayList<>();
    private final Map<Unit, CompilationUnitTree> trees = new HashMap<>();
    private String unplacedError;
    private final Map<Unit, Long> nanoseconds = new HashMap<>();
    private Unit current;
    private long currentSince;

    Compilation(Javac javac, Map<String, Object> request) {
        this.javac = javac;
        this.request = request;
        this.problems = new Problems(Json.asInt(request.get("first_problem")), Json.asObject(request.get("lost")));
        Json.asObject(request.get("sources"))
                .forEach((path, text) -> units.add(new Unit(units.size(), path, (String) text)));
    }

    @Override
    public Map<String, Object> call() throws IOException {
        Map<String, byte[]> library = new HashMap<>();
        Json.asObject(request.get("library"))
                .forEach((name, code) -> library.put(name, Base64.getDecoder().decode((String) code)));
        for (Map.Entry<String, Object> suspect : Json.asObject(request.get("shadows")).entrySet()) {
            if (javac.knowsAny(Json.asArray(request.get("jars")), Json.asArray(suspect.getValue()))) {
                library.keySet().removeIf(name -> (name + "$").startsWith(suspect.getKey() + "$"));
            }
        }
        for (Object name : Json.asArray(request.get("made_public"))) {
            library.computeIfPresent((String) name, (same, code) -> ClassFile.madePublic(code));
        }
        MemoryFiles files;
        do {
            files = javac.files(Json.asArray(request.get("jars")), library);
        } while (!units.isEmpty() && !survive(files));
        Map<String, Object> classes = Json.object();
        for (MemoryFiles.ClassFile file : files.written) {
            byte[] code = file.bytes.toByteArray();
            classes.put(file.binaryName, Json.object(
                    "code", Base64.getEncoder().encodeToString(code),
                    "path", file.source.path,
                    "uses", References.of(code, request.get("tests") == Boolean.TRUE)));
        }
        return Json.object("classes", classes, "problems", problems.all, "lost", problems.lost);
    }

    /** One attempt. If javac crashes, the file that made it crash is left out. */
    private boolean survive(MemoryFiles files) throws IOException {
        try {
            return attempt(javac.task(files, this, units));
        } catch (RuntimeException | AssertionError | StackOverflowError crash) {
            Throwable cause = crash.getCause() == null ? crash : crash.getCause();
            if (cause instanceof OutOfMemoryError memory) {
                throw memory;
            }
            if (complaints.isEmpty() && unplacedError != null) {
                throw crash;
            }
            Complaint last = complaints.isEmpty() ? null : complaints.get(complaints.size() - 1);
            // What javac said last, such as "code too large", is what it could not recover from.
            Unit culprit = last != null && last.code().startsWith("limit.") ? last.unit() : culprit(files);
            if (culprit == null && last == null) {
                throw crash;
            }
            Complaint complaint = last != null && (culprit == null || culprit == last.unit())
                    ? last
                    : new Complaint(culprit, "", "javac failed with " + cause, 0, 1, 0, "");
            apply(new ArrayList<>(List.of(Surgeon.dropFile(complaint))));
            return false;
        }
    }

    /**
     * Our attempts take all files through one phase after another, so the last one seen need not be at fault.
     * This tries each alone, and then lets javac take one class at a time through every phase.
     */
    private Unit culprit(MemoryFiles files) {
        List<List<Unit>> trials = new ArrayList<>();
        units.forEach(unit -> trials.add(List.of(unit)));
        trials.add(units);
        for (List<Unit> trial : trials) {
            DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
            JavacTask task = javac.task(files, said, trial);
            task.addTaskListener(this);
            boolean crashed;
            try {
                // Some versions swallow a crash here, and fail without an error.
                crashed = !task.call() && said.getDiagnostics().stream().noneMatch(one -> one.getKind() == Diagnostic.Kind.ERROR);
            } catch (RuntimeException | AssertionError | StackOverflowError crash) {
                crashed = true;
            }
            if (crashed) {
                return trial.size() == 1 ? trial.get(0) : current;
            }
        }
        return null;
    }

    private boolean attempt(JavacTask task) throws IOException {
        complaints.clear();
        unplacedError = null;
        task.addTaskListener(this);
        task.setLocale(Locale.ROOT);
        for (CompilationUnitTree tree : task.parse()) {
            Unit unit = unitOf(tree.getSourceFile());
            trees.put(unit, tree);
            unit.declare(tree);
        }
        Phase phase = Phase.SYNTAX;
        if (complaints.isEmpty()) {
            phase = Phase.MEANING;
            task.analyze();
        }
        if (complaints.isEmpty()) {
            phase = Phase.CODE;
            task.generate();
        }
        if (complaints.isEmpty() && unplacedError != null) {
            throw new IllegalStateException(unplacedError);
        }
        if (!complaints.isEmpty()) {
            apply(repairs(task, phase));
        }
        return complaints.isEmpty();
    }

    private List<Repair> repairs(JavacTask task, Phase phase) {
        List<Repair> repairs = new ArrayList<>();
        for (Complaint complaint : List.copyOf(complaints)) {
            Unit unit = complaint.unit();
            // After a file's first syntax error the parser is only guessing.
            if (phase == Phase.SYNTAX && repairs.stream().anyMatch(earlier -> earlier.complaint().unit() == unit)) {
                continue;
            }
            // Generating code destroys the trees, and the task with them.
            repairs.add(phase == Phase.CODE || unit.rounds >= MOST_ROUNDS_PER_FILE
                    ? Surgeon.dropFile(complaint)
                    : new Surgeon(task, trees.get(unit), complaint, request.get("tests") == Boolean.TRUE).repair(phase));
        }
        if (phase == Phase.MEANING) {
            // A broken declaration causes false errors elsewhere, so only the gravest kind is mended at a time.
            Repair.Kind gravest = repairs.stream().map(Repair::kind).min(Comparator.naturalOrder()).orElseThrow();
            repairs.removeIf(repair -> repair.kind() != gravest);
        }
        return repairs;
    }

    private void apply(List<Repair> repairs) {
        // An error about <any> only follows from a name that javac could not find.
        repairs.sort(Comparator.comparingInt(Repair::start)
                .thenComparing(repair -> repair.complaint().message().contains("<any>"))
                .thenComparingInt(repair -> repair.complaint().position()));
        for (Unit unit : List.copyOf(units)) {
            int mendedUpTo = -1;
            int shift = 0;
            for (Repair repair : repairs) {
                if (repair.complaint().unit() != unit || repair.start() < mendedUpTo) {
                    continue;
                }
                int size = unit.text.length();
                String replacement = repair.replacement().replace(Stubs.NUMBER, "" + problems.record(repair));
                unit.replace(repair.start() + shift, repair.end() + shift, replacement);
                unit.takesAnyName |= repair.kind() == Repair.Kind.FILE_NAME;
                shift += unit.text.length() - size;
                mendedUpTo = Math.max(repair.end(), repair.start() + 1);
                if (repair.kind() == Repair.Kind.FILE) {
                    units.remove(unit);
                }
            }
            unit.rounds += mendedUpTo < 0 ? 0 : 1;
        }
    }

    @Override
    public void report(Diagnostic<? extends JavaFileObject> diagnostic) {
        if (diagnostic.getKind() != Diagnostic.Kind.ERROR) {
            return;
        }
        Unit unit = unitOf(diagnostic.getSource());
        if (unit == null) {
            unplacedError = diagnostic.getMessage(Locale.ROOT);
        } else {
            complaints.add(Complaint.of(unit, diagnostic));
        }
    }

    @Override
    public void started(TaskEvent event) {
        Unit unit = unitOf(event.getSourceFile());
        if (unit != null) {
            turnTo(unit);
        }
    }

    private synchronized void turnTo(Unit unit) {
        long now = System.nanoTime();
        if (current != null) {
            nanoseconds.merge(current, now - currentSince, Long::sum);
        }
        current = unit;
        currentSince = now;
    }

    /** The file that has taken most of the time, or null if none was begun. */
    synchronized String slowestPath() {
        turnTo(current);
        return nanoseconds.entrySet().stream().max(Map.Entry.comparingByValue()).map(most -> most.getKey().path).orElse(null);
    }

    /** javac sometimes hands back its own wrapper of our file. */
    private Unit unitOf(JavaFileObject file) {
        for (Unit unit : units) {
            if (file != null && unit.toUri() == file.toUri()) {
                return unit;
            }
        }
        return null;
    }

    enum Phase { SYNTAX, MEANING, CODE }
}
