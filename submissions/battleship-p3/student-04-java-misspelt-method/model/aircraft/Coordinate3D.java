package model.aircraft;

import java.util.HashSet;
import java.util.Set;

import model.Coordinate;
import model.CoordinateFactory;

/** A point in space. */
public class Coordinate3D extends Coordinate {
    /** Creates the point (x, y, z). */
    public Coordinate3D(int x, int y, int z) {
        super(3);
        set(0, x);
        set(1, y);
        set(2, z);
    }

    /** Creates an independent copy of c. */
    public Coordinate3D(Coordinate3D c) {
        super(c);
    }

    /** Returns a new, equal coordinate. */
    @Override
    public Coordinate3D copy() {
        return new Coordinate3D(this);
    }

    /** Returns the 26 cells around this one. */
    @Override
    public Set<Coordinate> adjacentCoordinates() {
        Set<Coordinate> around = new HashSet<>();
        for (int i = 0; i < 27; i++) {
            around.add(add(CoordinateFactory.createCoordinate(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1)));
        }
        around.remove(this);
        return around;
    }

    /** Returns the text "(x, y, z)". */
    @Override
    public String toString() {
        return "(" + get(0) + ", " + get(1) + ", " + get(2) + ")";
    }
}
