package model;

import java.util.Arrays;
import java.util.Objects;
import java.util.Set;

/** A point with any number of components: the column, the row and perhaps the layer. */
public abstract class Coordinate {
    /** One value for each dimension. */
    private final int[] components;

    /** Creates the origin of a space with that many dimensions. */
    protected Coordinate(int dimensions) {
        components = new int[dimensions];
    }

    /** Creates an independent copy of c. */
    protected Coordinate(Coordinate c) {
        components = c.components.clone();
    }

    /** Returns a new, equal coordinate. */
    public abstract Coordinate copy();

    /** Returns the cells around this one, diagonals included. */
    public abstract Set<Coordinate> adjacentCoordinates();

    /** Returns one component. */
    public int get(int component) {
        return components[checked(component)];
    }

    /** Changes one component. */
    protected void set(int component, int value) {
        components[checked(component)] = value;
    }

    /** Returns the index, or throws IllegalArgumentException if there is no such component. */
    private int checked(int component) {
        if (component < 0 || component >= components.length) {
            throw new IllegalArgumentException("This coordinate has no component " + component);
        }
        return component;
    }

    /** Returns this plus c, as a new coordinate of this one's type. */
    public Coordinate add(Coordinate c) {
        return moved(c, 1);
    }

    /** Returns this minus c, as a new coordinate of this one's type. */
    public Coordinate subtract(Coordinate c) {
        return moved(c, -1);
    }

    /** Returns a copy moved by sign times c along the dimensions that both have. */
    private Coordinate moved(Coordinate c, int sign) {
        Objects.requireNonNull(c);
        Coordinate result = copy();
        for (int i = 0; i < Math.min(components.length, c.components.length); i++) {
            result.components[i] += sign * c.components[i];
        }
        return result;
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
}
