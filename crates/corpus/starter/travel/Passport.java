package travel;

import java.time.LocalDate;

/** A plain value, with no behaviour to speak of. */
public class Passport {
    private String number;
    private LocalDate expiry;

    public String getNumber() { return number; }

    public void setNumber(String number) { this.number = number; }

    public LocalDate getExpiry() { return expiry; }

    public void setExpiry(LocalDate expiry) { this.expiry = expiry; }

    @Override
    public String toString() {
        return "Passport " + number + ", valid until " + expiry;
    }
}
