package model;

import java.util.LinkedHashSet;
import java.util.Set;

/** A ship that occupies some cells of a square box and remembers which of them were hit. */
public class Ship {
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
    private final int[][] shape = new int[][] {
        {0,0,0,0,0,  0,0,1,0,0,  0,0,1,0,0,  0,0,1,0,0,  0,0,0,0,0}, // NORTH
        {0,0,0,0,0,  0,0,0,0,0,  0,1,1,1,0,  0,0,0,0,0,  0,0,0,0,0}, // EAST
        {0,0,0,0,0,  0,0,1,0,0,  0,0,1,0,0,  0,0,1,0,0,  0,0,0,0,0}, // SOUTH
        {0,0,0,0,0,  0,0,0,0,0,  0,1,1,1,0,  0,0,0,0,0,  0,0,0,0,0}, // WEST
    };

    /** Creates an undamaged ship with no position. */
    public Ship(Orientation orientation, char symbol, String name) {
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
        return c.get(1) * BOUNDING_SQUARE_SIZE + c.get(0);
    }

    /** Returns the cells, hit or not, that it would occupy with its box at the given corner. */
    public Set<Coordinate> getAbsolutePositions(Coordinate corner) {
        Set<Coordinate> occupied = new LinkedHashSet<>();
        int[] cells = cells();
        for (int i = 0; i < cells.length; i++) {
            if (cells[i] == CRAFT_VALUE || cells[i] == HIT_VALUE) {
                int x = i % BOUNDING_SQUARE_SIZE;
                int y = i / BOUNDING_SQUARE_SIZE;
                occupied.add(corner.add(new Coordinate(x, y)));
            }
        }
        return occupied;
    }

    /** Returns the cells that it occupies: none until it is placed. */
    public Set<Coordinate> getAbsolutePositions() {
        return position == null ? new LinkedHashSet<Coordinate>() : getAbsolutePositions(position);
    }

    /** Takes a shot at a cell of the board, and tells whether that did new damage. */
    public boolean hit(Coordinate c) {
        if (!holds(c, CRAFT_VALUE)) {
            return false;
        }
        cells()[getShapeIndex(c.subtract(position))] = HIT_VALUE;
        return true;
    }

    /** Tells whether a cell of the board is a damaged part of this ship. */
    public boolean isHit(Coordinate c) {
        return position != null && cells()[getShapeIndex(c.subtract(position))] == HIT_VALUE;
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

    /** Tells whether a cell of the board belongs to this ship and is in the given state. */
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
                int cell = cells()[getShapeIndex(new Coordinate(x, y))];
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
