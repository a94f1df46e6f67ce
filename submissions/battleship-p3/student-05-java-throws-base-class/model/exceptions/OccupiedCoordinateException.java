package model.exceptions;

import model.Coordinate;

/** A craft would overlap another. */
@SuppressWarnings("serial")
public class OccupiedCoordinateException extends BattleshipException {
    /** Remembers where it happened. */
    public OccupiedCoordinateException(Coordinate coordinate) {
        super(coordinate);
    }

    /** Names the place and the reason. */
    @Override
    public String getMessage() {
        return super.getMessage() + ": already occupied";
    }
}
