package game;

public class EngineFacade {
    private final Physics physics;
    private final Renderer renderer;
    private final SoundBoard sound;
    private final InputQueue input;

    public EngineFacade(Physics physics, Renderer renderer, SoundBoard sound, InputQueue input) {
        this.physics = physics;
        this.renderer = renderer;
        this.sound = sound;
        this.input = input;
    }

    // Callers need not know the order in which the subsystems run.
    public void tick(double seconds) {
        physics.apply(input.drain());
        physics.step(seconds);
        sound.play(physics.collisions());
        renderer.draw(physics.bodies());
    }
}
