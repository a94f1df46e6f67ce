package model;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

import model.exceptions.CoordinateAlreadyHitException;
import model.exceptions.InvalidCoordinateException;
import model.exceptions.NextToAnotherCraftException;
import model.exceptions.OccupiedCoordinateException;

/** One player's crafts, and what the opponent has found out about them. */
public abstract class Board {
    /** Draws a cell that was hit. */
    public static final char HIT_SYMBOL = '•';
    /** Draws water. */
    public static final char WATER_SYMBOL = ' ';
    /** Draws a cell that the opponent has not seen. */
    public static final char NOTSEEN_SYMBOL = '?';
    /** Stands between the layers of a 3D board. */
    public static final char Board_SEPARATOR = '|';
    /** The smallest side. */
    public static final int MIN_BOARD_SIZE = 5;
    /** The largest side. */
    public static final int MAX_BOARD_SIZE = 20;

    /** The length of a side. */
    private final int size;
    /** The craft on each occupied cell. */
    private final Map<Coordinate, Craft> board = new HashMap<>();
    /** The cells that the opponent knows. */
    private final Set<Coordinate> seen = new HashSet<>();
    /** How many crafts were added. */
    private int numCrafts;
    /** How many crafts were sunk. */
    private int destroyedCrafts;

    /** Creates an empty board, or throws IllegalArgumentException if the size is out of range. */
    public Board(int size) {
        if (size < MIN_BOARD_SIZE || size > MAX_BOARD_SIZE) {
            throw new IllegalArgumentException("A board cannot have size " + size);
        }
        this.size = size;
    }

    /** Returns the length of a side. */
    public int getSize() {
        return size;
    }

    /** Tells whether a cell is on the board. */
    public abstract boolean checkCoordinate(Coordinate c);

    /** Draws the board for its owner (unveil is true) or for the opponent. */
    public abstract String show(boolean unveil);

    /**
     * Places a craft. A refusal changes nothing.
     *
     * @param craft the craft to place
     * @param position the top left corner of its box
     * @return true
     * @throws InvalidCoordinateException if it would stick out of the board
     * @throws OccupiedCoordinateException if it would overlap another craft
     * @throws NextToAnotherCraftException if it would touch another craft
     */
    public boolean addCraft(Craft craft, Coordinate position)
            throws InvalidCoordinateException, OccupiedCoordinateException, NextToAnotherCraftException {
        Set<Coordinate> cells = craft.getAbsolutePositions(position);
        if (!cells.stream().allMatch(this::checkCoordinate)) {
            throw new InvalidCoordinateException(position);
        }
        if (!Collections.disjoint(board.keySet(), cells)) {
            throw new OccupiedCoordinateException(position);
        }
        if (!Collections.disjoint(board.keySet(), getNeighborhood(craft, position))) {
            throw new NextToAnotherCraftException(position);
        }
        for (Coordinate cell : cells) {
            board.put(cell, craft);
        }
        craft.setPosition(position);
        numCrafts++;
        return true;
    }

    /** Returns the craft on a cell, or null. */
    public Craft getCraft(Coordinate c) {
        return board.get(c);
    }

    /** Tells whether the opponent knows a cell. */
    public boolean isSeen(Coordinate c) {
        return seen.contains(c);
    }

    /**
     * Shoots at a cell. Sinking a craft reveals the water around it.
     *
     * @param c the cell
     * @return the outcome
     * @throws InvalidCoordinateException if the cell is off the board
     * @throws CoordinateAlreadyHitException if it is a craft's cell that was hit before
     */
    public CellStatus hit(Coordinate c) throws InvalidCoordinateException, CoordinateAlreadyHitException {
        if (!checkCoordinate(c)) {
            throw new InvalidCoordinateException(c);
        }
        seen.add(c.copy());
        Craft target = getCraft(c);
        if (target == null || !target.hit(c)) {
            return CellStatus.WATER;
        }
        if (!target.isShotDown()) {
            return CellStatus.HIT;
        }
        seen.addAll(getNeighborhood(target));
        destroyedCrafts++;
        return CellStatus.DESTROYED;
    }

    /** Tells whether nothing is left afloat. */
    public boolean areAllCraftDestroyed() {
        return destroyedCrafts == numCrafts;
    }

    /** Returns the cells of the board that would surround a craft at the given position. */
    public Set<Coordinate> getNeighborhood(Craft craft, Coordinate position) {
        Objects.requireNonNull(craft);
        Objects.requireNonNull(position);
        Set<Coordinate> cells = craft.getAbsolutePositions(position);
        Set<Coordinate> around = new HashSet<>();
        for (Coordinate cell : cells) {
            around.addAll(cell.adjacentCoordinates());
        }
        around.removeIf(cell -> cells.contains(cell) || !checkCoordinate(cell));
        return around;
    }

    /** Returns the cells of the board that surround a craft, which must have a position. */
    public Set<Coordinate> getNeighborhood(Craft craft) {
        return getNeighborhood(craft, craft.getPosition());
    }

    /** Returns the character that stands for one cell in the chosen view. */
    protected char symbolAt(Coordinate c, boolean unveil) {
        if (!unveil && !isSeen(c)) {
            return NOTSEEN_SYMBOL;
        }
        Craft craft = getCraft(c);
        if (craft == null) {
            return WATER_SYMBOL;
        }
        boolean revealed = !unveil && craft.isShotDown();
        return craft.isHit(c) && !revealed ? HIT_SYMBOL : craft.getSymbol();
    }

    /** Sums up the size and the counts. */
    @Override
    public String toString() {
        return "Board " + size + "; crafts: " + numCrafts + "; destroyed: " + destroyedCrafts;
    }
}
