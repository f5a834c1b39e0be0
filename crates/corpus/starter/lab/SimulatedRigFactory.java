package lab;

import java.util.Random;

/** Makes a whole family of fake instruments, so that a run needs no hardware. */
public class SimulatedRigFactory extends AbstractRigFactory {
    private final Random noise;

    public SimulatedRigFactory(long seed) {
        noise = new Random(seed);
    }

    @Override
    public Thermometer createThermometer() {
        return new SimulatedThermometer(noise);
    }

    @Override
    public Pump createPump() {
        return new SimulatedPump(noise, 0.5);
    }
}
