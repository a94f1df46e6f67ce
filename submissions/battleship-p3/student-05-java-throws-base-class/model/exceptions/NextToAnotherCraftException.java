package model.exceptions;

import model.Coordinate;

/** A craft would touch another. */
@SuppressWarnings("serial")
public class NextToAnotherCraftException extends BattleshipException {
    /** Remembers where it happened. */
    public NextToAnotherCraftException(Coordinate coordinate) {
        super(coordinate);
    }

    /** Names the place and the reason. */
    @Override
    public String getMessage() {
        return super.getMessage() + ": next to another craft";
    }
}
