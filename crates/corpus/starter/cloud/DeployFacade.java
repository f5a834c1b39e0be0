package cloud;

import java.nio.file.Path;

/** A facade over building, publishing and routing. */
public final class DeployFacade {
    private DeployFacade() {}

    public static String deploy(Path project, String host) {
        ImageBaker baker = new ImageBaker(project);
        Registry registry = new Registry();
        Scheduler scheduler = new Scheduler();
        DnsZone zone = new DnsZone(host);

        String tag = registry.push(baker.bake());
        zone.point(scheduler.launch(tag, 2));
        return "Deployed " + tag;
    }
}
