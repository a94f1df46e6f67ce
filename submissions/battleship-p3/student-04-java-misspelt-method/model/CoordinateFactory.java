package model;

import model.aircraft.Coordinate3D;
import model.ship.Coordinate2D;

/** Chooses the class of a new coordinate. */
public class CoordinateFactory {
    /** Creates a 2D or a 3D coordinate; any other count of numbers is an IllegalArgumentException. */
    public static Coordinate createCoordinate(int... coords) {
        switch (coords.length) {
            case 2:
                return new Coordinate2D(coords[0], coords[1]);
            case 3:
                return new Coordinate3D(coords[0], coords[1], coords[2]);
            default:
                throw new IllegalArgumentException("A coordinate needs 2 or 3 numbers, not " + coords.length);
        }
    }
}
