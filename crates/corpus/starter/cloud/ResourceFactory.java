package cloud;

public interface ResourceFactory {
    Machine createMachine(String image, int cores);

    Volume createVolume(long gigabytes);

    Network createNetwork(String addressRange);

    LoadBalancer createLoadBalancer();
}
