package cloud;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

public class LogCount {
    public static void main(String[] args) throws IOException {
        Map<String, Integer> byStatus = new TreeMap<>();
        for (String line : Files.readAllLines(Path.of(args[0]))) {
            byStatus.merge(line.split(" ")[2], 1, Integer::sum);
        }
        byStatus.forEach((status, count) -> System.out.println(status + "\t" + count));
    }
}
