package media;

class Microphone {
    void arm() { System.out.println("microphone armed"); }
    void mute() { System.out.println("microphone muted"); }
}

class Mixer {
    void setGain(int decibels) { System.out.println("gain " + decibels); }
}

class Recorder {
    void roll() { System.out.println("rolling"); }
    void cut() { System.out.println("cut"); }
}

public class Studio {
    private final Microphone microphone;
    private final Mixer mixer;
    private final Recorder recorder;

    public Studio() {
        microphone = new Microphone();
        mixer = new Mixer();
        recorder = new Recorder();
    }

    public void startTake() {
        microphone.arm();
        mixer.setGain(-6);
        recorder.roll();
    }

    public void endTake() {
        recorder.cut();
        microphone.mute();
    }
}
