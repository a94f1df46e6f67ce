package model.exceptions;

import model.Coordinate;

/** A move that the rules do not allow. */
@SuppressWarnings("serial")
public abstract class BattleshipException extends Exception {
    /** Where it happened. */
    private final Coordinate coordinate;

    /** Remembers where it happened. */
    public BattleshipException(Coordinate coordinate) {
        this.coordinate = coordinate;
    }

    /** Names the place. */
    @Override
    public String getMessage() {
        return "Not allowed at " + coordinate;
    }
}
