package model.exceptions;

import model.Coordinate;

/** A shot or a craft is off the board. */
@SuppressWarnings("serial")
public class InvalidCoordinateException extends BattleshipException {
    /** Remembers where it happened. */
    public InvalidCoordinateException(Coordinate coordinate) {
        super(coordinate);
    }

    /** Names the place and the reason. */
    @Override
    public String getMessage() {
        return super.getMessage() + ": off the board";
    }
}
