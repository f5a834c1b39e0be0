package game;

/** The originator. A checkpoint is a memento of it. */
public class Hero {
    private int health = 100;
    private String room = "gate";

    public void enter(String room, int damage) {
        this.room = room;
        health -= damage;
    }

    public HeroMemento createMemento() {
        return new HeroMemento(health, room);
    }

    public void restoreFrom(HeroMemento memento) {
        health = memento.getHealth();
        room = memento.getRoom();
    }
}
