package model.ship;

import java.util.HashSet;
import java.util.Set;

import model.Coordinate;
import model.CoordinateFactory;

/** A point in the plane. */
public class Coordinate2D extends Coordinate {
    /** Creates the point (x, y). */
    public Coordinate2D(int x, int y) {
        super(2);
        set(0, x);
        set(1, y);
    }

    /** Creates an independent copy of c. */
    public Coordinate2D(Coordinate2D c) {
        super(c);
    }

    /** Returns a new, equal coordinate. */
    @Override
    public Coordinate2D copy() {
        return new Coordinate2D(this);
    }

    /** Returns the 8 cells around this one. */
    @Override
    public Set<Coordinate> adjacentCoordinates() {
        Set<Coordinate> around = new HashSet<>();
        for (int i = 0; i < 9; i++) {
            around.add(add(CoordinateFactory.createCoordinate(i % 3 - 1, i / 3 - 1)));
        }
        around.remove(this);
        return around;
    }

    /** Returns the text "(x, y)". */
    @Override
    public String toString() {
        return "(" + get(0) + ", " + get(1) + ")";
    }
}
