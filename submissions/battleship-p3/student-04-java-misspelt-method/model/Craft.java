package model;

import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;

import model.exceptions.CoordinateAlreadyHitException;

/** A craft that occupies some cells of a square box and remembers which of them were hit. */
public abstract class Craft {
    /** The side of the box. */
    private static final int BOUNDING_SQUARE_SIZE = 5;
    /** Marks an intact cell. */
    private static final int CRAFT_VALUE = 1;
    /** Marks a cell that was hit. */
    private static final int HIT_VALUE = -1;

    /** Where it points. */
    private final Orientation orientation;
    /** How its intact cells are drawn. */
    private final char symbol;
    /** What it is called. */
    private final String name;
    /** The top left corner of the box, or null until it is placed. */
    private Coordinate position;
    /** The box for each orientation, row after row. */
    protected int[][] shape;

    /** Creates an undamaged craft with no position. */
    public Craft(Orientation orientation, char symbol, String name) {
        this.orientation = orientation;
        this.symbol = symbol;
        this.name = name;
    }

    /** Returns a copy of the position, or null if there is none yet. */
    public Coordinate getPosition() {
        return position == null ? null : position.copy();
    }

    /** Stores a copy of the position. */
    public void setPosition(Coordinate position) {
        this.position = position.copy();
    }

    /** Returns the name. */
    public String getName() {
        return name;
    }

    /** Returns the orientation. */
    public Orientation getOrientation() {
        return orientation;
    }

    /** Returns the symbol. */
    public char getSymbol() {
        return symbol;
    }

    /** Returns a copy of the shape in all four orientations. */
    public int[][] getShape() {
        int[][] copy = new int[shape.length][];
        for (int i = 0; i < shape.length; i++) {
            copy[i] = shape[i].clone();
        }
        return copy;
    }

    /** Returns the index, in a row of the shape, of a coordinate relative to the box. */
    public int getShapeIndex(Coordinate c) {
        Objects.requireNonNull(c);
        return c.get(1) * BOUNDING_SQUARE_SIZE + c.get(0);
    }

    /** Returns the cells, hit or not, that it would occupy with its box at the given corner. */
    public Set<Coordinate> getAbsolutePositions(Coordinate corner) {
        Objects.requireNonNull(corner);
        Set<Coordinate> occupied = new LinkedHashSet<>();
        int[] cells = cells();
        for (int i = 0; i < cells.length; i++) {
            if (cells[i] == CRAFT_VALUE || cells[i] == HIT_VALUE) {
                int x = i % BOUNDING_SQUARE_SIZE;
                int y = i / BOUNDING_SQUARE_SIZE;
                occupied.add(corner.add(CoordinateFactory.createCoordinate(x, y)));
            }
        }
        return occupied;
    }

    /** Returns the cells that it occupies. It must have a position. */
    public Set<Coordinate> getAbsolutePositions() {
        return getAbsolutePositions(position);
    }

    /**
     * Takes a shot.
     *
     * @param c the cell of the board that is shot
     * @return whether the cell belongs to this craft
     * @throws CoordinateAlreadyHitException if that cell of the craft was hit before
     */
    public boolean hit(Coordinate c) throws CoordinateAlreadyHitException {
        if (isHit(c)) {
            throw new CoordinateAlreadyHitException(c);
        }
        if (!holds(c, CRAFT_VALUE)) {
            return false;
        }
        cells()[getShapeIndex(c.subtract(position))] = HIT_VALUE;
        return true;
    }

    /** Tells whether a cell of the board is a damaged part of this craft. */
    public boolean isHit(Coordinate c) {
        return holds(c, HIT_VALUE);
    }

    /** Tells whether no intact cell is left. */
    public boolean isShotDown() {
        for (int cell : cells()) {
            if (cell == CRAFT_VALUE) {
                return false;
            }
        }
        return true;
    }

    /** Tells whether a cell of the board belongs to this craft and is in the given state. */
    private boolean holds(Coordinate c, int value) {
        return getAbsolutePositions().contains(c) && cells()[getShapeIndex(c.subtract(position))] == value;
    }

    /** Returns the row of the shape that is in use. */
    private int[] cells() {
        return shape[orientation.ordinal()];
    }

    /** Draws the box in a frame, under the name and the orientation. */
    @Override
    public String toString() {
        StringBuilder edge = new StringBuilder(" ");
        StringBuilder rows = new StringBuilder();
        for (int y = 0; y < BOUNDING_SQUARE_SIZE; y++) {
            edge.append('-');
            rows.append('|');
            for (int x = 0; x < BOUNDING_SQUARE_SIZE; x++) {
                int cell = cells()[getShapeIndex(CoordinateFactory.createCoordinate(x, y))];
                if (cell == HIT_VALUE) {
                    rows.append(Board.HIT_SYMBOL);
                } else {
                    rows.append(cell == CRAFT_VALUE ? symbol : Board.WATER_SYMBOL);
                }
            }
            rows.append("|\n");
        }
        return name + " (" + orientation + ")\n" + edge + "\n" + rows + edge;
    }
}
