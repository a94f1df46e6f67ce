package model;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** One player's ships, and what the opponent has found out about them. */
public class Board {
    /** Draws a cell that was hit. */
    public static final char HIT_SYMBOL = '•';
    /** Draws water. */
    public static final char WATER_SYMBOL = ' ';
    /** Draws a cell that the opponent has not seen. */
    public static final char NOTSEEN_SYMBOL = '?';
    /** The smallest side. */
    private static final int MIN_BOARD_SIZE = 5;
    /** The largest side. */
    private static final int MAX_BOARD_SIZE = 20;

    /** The length of a side. */
    private final int size;
    /** The ship on each occupied cell. */
    private final Map<Coordinate, Ship> board = new HashMap<>();
    /** The cells that the opponent knows. */
    private final Set<Coordinate> seen = new HashSet<>();
    /** How many ships were added. */
    int numCrafts;
    /** How many ships were sunk. */
    private int destroyedCrafts;

    /** Creates an empty board. A size out of range is reported and replaced by the smallest. */
    public Board(int size) {
        if (size < MIN_BOARD_SIZE || size >= MAX_BOARD_SIZE) {
            System.err.println("A board cannot have size " + size);
            size = MIN_BOARD_SIZE;
        }
        this.size = size;
    }

    /** Returns the length of a side. */
    public int getSize() {
        return size;
    }

    /** Tells whether a cell is on the board. */
    public boolean checkCoordinate(Coordinate c) {
        return Math.min(c.get(0), c.get(1)) >= 0 && Math.max(c.get(0), c.get(1)) < size;
    }

    /**
     * Places a ship, unless it would stick out of the board, or overlap or touch another.
     *
     * @param ship the ship to place
     * @param position the top left corner of its box
     * @return whether it was placed; if not, the reason goes to the error stream
     */
    public boolean addShip(Ship ship, Coordinate position) {
        Set<Coordinate> cells = ship.getAbsolutePositions(position);
        String problem = null;
        if (!cells.stream().allMatch(this::checkCoordinate)) {
            problem = "would stick out of the board";
        } else if (!Collections.disjoint(board.keySet(), cells)) {
            problem = "would overlap another ship";
        } else if (!Collections.disjoint(board.keySet(), getNeighborhood(ship, position))) {
            problem = "would touch another ship";
        }
        if (problem != null) {
            System.err.println(ship.getName() + " at " + position + " " + problem);
            return false;
        }
        for (Coordinate cell : cells) {
            board.put(cell, ship);
        }
        ship.setPosition(position);
        numCrafts++;
        return true;
    }

    /** Returns the ship on a cell, or null. */
    public Ship getShip(Coordinate c) {
        return board.get(c);
    }

    /** Tells whether the opponent knows a cell. */
    public boolean isSeen(Coordinate c) {
        return seen.contains(c);
    }

    /** Shoots at a cell and returns the outcome. Sinking a ship reveals the water around it. */
    public CellStatus hit(Coordinate c) {
        if (!checkCoordinate(c)) {
            System.err.println("The shot at " + c + " is off the board");
            return CellStatus.WATER;
        }
        seen.add(c.copy());
        Ship target = getShip(c);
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
    public boolean areAllCraftsDestroyed() {
        return destroyedCrafts == numCrafts;
    }

    /** Returns the cells of the board that would surround a ship at the given position. */
    public Set<Coordinate> getNeighborhood(Ship ship, Coordinate position) {
        Set<Coordinate> cells = ship.getAbsolutePositions(position);
        Set<Coordinate> around = new HashSet<>();
        for (Coordinate cell : cells) {
            around.addAll(cell.adjacentCoordinates());
        }
        around.removeIf(cell -> cells.contains(cell) || !checkCoordinate(cell));
        return around;
    }

    /** Returns the cells of the board that surround a ship: none if it has no position. */
    public Set<Coordinate> getNeighborhood(Ship ship) {
        Coordinate position = ship.getPosition();
        return position == null ? new HashSet<Coordinate>() : getNeighborhood(ship, position);
    }

    /** Draws the board for its owner (unveil is true) or for the opponent. */
    public String show(boolean unveil) {
        StringJoiner rows = new StringJoiner("\n");
        for (int y = 0; y < getSize(); y++) {
            StringBuilder row = new StringBuilder();
            for (int x = 0; x < getSize(); x++) {
                row.append(symbolAt(new Coordinate(x, y), unveil));
            }
            rows.add(row);
        }
        return rows.toString();
    }

    /** Returns the character that stands for one cell in the chosen view. */
    private char symbolAt(Coordinate c, boolean unveil) {
        if (!unveil && !isSeen(c)) {
            return NOTSEEN_SYMBOL;
        }
        Ship ship = getShip(c);
        if (ship == null) {
            return WATER_SYMBOL;
        }
        boolean revealed = !unveil && ship.isShotDown();
        return ship.isHit(c) && !revealed ? HIT_SYMBOL : ship.getSymbol();
    }

    /** Sums up the size and the counts. */
    @Override
    public String toString() {
        return "Board " + size + "; crafts: " + numCrafts + "; destroyed: " + destroyedCrafts;
    }
}
