import java.io.PrintStream;
import java.io.PrintWriter;
import java.lang.module.ModuleFinder;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;

/**
 * Compiles and runs many small programs in one JVM, since starting javac costs more than any of them.
 *
 * <p>Arguments come in threes: a source folder, a folder for the results, and the entry class or "-".
 * The results are classes/ and output.txt, or else errors.txt.
 */
public class Batch {
    public static void main(String[] arguments) throws Exception {
        for (int i = 0; i < arguments.length; i += 3) {
            Path results = Files.createDirectories(Path.of(arguments[i + 1]));
            Path classes = results.resolve("classes");
            Path errors = results.resolve("errors.txt");
            try (var log = new PrintWriter(errors.toFile(), StandardCharsets.UTF_8)) {
                if (!compile(Path.of(arguments[i]), classes, log)) continue;
                try (var output = new PrintStream(results.resolve("output.txt").toFile(), StandardCharsets.UTF_8)) {
                    System.setOut(output);
                    if (!arguments[i + 2].equals("-")) launch(load(classes, arguments[i + 2]));
                } catch (ReflectiveOperationException | LinkageError failure) {
                    failure.printStackTrace(log);
                    continue;
                }
            }
            Files.delete(errors);
        }
        System.exit(0);
    }

    static boolean compile(Path sources, Path classes, PrintWriter log) throws Exception {
        var options = new ArrayList<>(List.of("-encoding", "UTF-8", "-nowarn", "-proc:none", "-d", classes.toString()));
        try (var files = Files.walk(sources)) {
            files.map(Path::toString).filter(file -> file.endsWith(".java")).sorted().forEach(options::add);
        }
        return ToolProvider.findFirst("javac").orElseThrow().run(log, log, options.toArray(String[]::new)) == 0;
    }

    static Class<?> load(Path classes, String entry) throws Exception {
        ClassLoader platform = ClassLoader.getPlatformClassLoader();
        if (!Files.exists(classes.resolve("module-info.class"))) {
            return new URLClassLoader(new URL[] {classes.toUri().toURL()}, platform).loadClass(entry);
        }
        ModuleFinder finder = ModuleFinder.of(classes);
        String name = finder.findAll().iterator().next().descriptor().name();
        var configuration = ModuleLayer.boot().configuration().resolveAndBind(finder, ModuleFinder.of(), Set.of(name));
        var controller = ModuleLayer.defineModulesWithOneLoader(configuration, List.of(ModuleLayer.boot()), platform);
        Class<?> loaded = controller.layer().findLoader(name).loadClass(entry);
        controller.addOpens(loaded.getModule(), loaded.getPackageName(), Batch.class.getModule());
        return loaded;
    }

    /** As Java 25's launcher does: main may be an instance method, and may take no arguments. */
    static void launch(Class<?> entry) throws ReflectiveOperationException {
        Thread.currentThread().setContextClassLoader(entry.getClassLoader());
        Method main;
        try {
            main = entry.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException absent) {
            main = entry.getDeclaredMethod("main");
        }
        main.setAccessible(true);
        Object instance = null;
        if (!Modifier.isStatic(main.getModifiers())) {
            var constructor = entry.getDeclaredConstructor();
            constructor.setAccessible(true);
            instance = constructor.newInstance();
        }
        main.invoke(instance, main.getParameterCount() == 0 ? new Object[0] : new Object[] {new String[0]});
    }
}
