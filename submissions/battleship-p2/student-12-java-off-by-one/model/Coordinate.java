package model;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** A point of the plane: component 0 is the column and component 1 is the row. */
public class Coordinate {
    /** The column and the row. */
    private final int[] components;

    /** Creates the point (x, y). */
    public Coordinate(int x, int y) {
        components = new int[] {x, y};
    }

    /** Creates an independent copy of c. */
    public Coordinate(Coordinate c) {
        components = c.components.clone();
    }

    /** Returns one component, or -1 after an error message if there is no such component. */
    public int get(int component) {
        return exists(component) ? components[component] : -1;
    }

    /** Changes one component, or prints an error message if there is no such component. */
    protected void set(int component, int value) {
        if (exists(component)) {
            components[component] = value;
        }
    }

    /** Tells whether an index is valid, and complains when it is not. */
    private boolean exists(int component) {
        if (component < 0 || component >= components.length) {
            System.err.println("A coordinate has no component " + component);
            return false;
        }
        return true;
    }

    /** Returns this plus c as a new coordinate. */
    public Coordinate add(Coordinate c) {
        return new Coordinate(get(0) + c.get(0), get(1) + c.get(1));
    }

    /** Returns this minus c as a new coordinate. */
    public Coordinate subtract(Coordinate c) {
        return new Coordinate(get(0) - c.get(0), get(1) - c.get(1));
    }

    /** Returns a new, equal coordinate. */
    public Coordinate copy() {
        return new Coordinate(this);
    }

    /** Returns the eight cells around this one. */
    public Set<Coordinate> adjacentCoordinates() {
        Set<Coordinate> around = new HashSet<>();
        for (int i = 0; i < 9; i++) {
            around.add(add(new Coordinate(i % 3 - 1, i / 3 - 1)));
        }
        around.remove(this);
        return around;
    }

    /** Compares by components. */
    @Override
    public boolean equals(Object other) {
        return other instanceof Coordinate && Arrays.equals(components, ((Coordinate) other).components);
    }

    /** Hashes the components. */
    @Override
    public int hashCode() {
        return Arrays.hashCode(components);
    }

    /** Returns the text "(x, y)". */
    @Override
    public String toString() {
        return "(" + get(0) + ", " + get(1) + ")";
    }
}
