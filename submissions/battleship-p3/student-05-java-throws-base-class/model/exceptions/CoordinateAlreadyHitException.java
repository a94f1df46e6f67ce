package model.exceptions;

import model.Coordinate;

/** A craft's cell is shot for the second time. */
@SuppressWarnings("serial")
public class CoordinateAlreadyHitException extends BattleshipException {
    /** Remembers where it happened. */
    public CoordinateAlreadyHitException(Coordinate coordinate) {
        super(coordinate);
    }

    /** Names the place and the reason. */
    @Override
    public String getMessage() {
        return super.getMessage() + ": already hit";
    }
}
