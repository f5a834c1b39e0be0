package cloud;

public class CostVisitor implements ResourceVisitor {
    private double monthly;

    @Override
    public void visit(Machine machine) {
        monthly += 18.0 * machine.cores();
    }

    @Override
    public void visit(Volume volume) {
        monthly += 0.08 * volume.gigabytes();
    }

    @Override
    public void visit(Cluster cluster) {
        cluster.members().forEach(member -> member.accept(this));
    }

    public double total() {
        return monthly;
    }
}
