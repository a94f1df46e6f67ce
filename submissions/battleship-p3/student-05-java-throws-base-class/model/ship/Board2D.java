package model.ship;

import java.util.StringJoiner;
import java.util.stream.IntStream;

import model.Board;
import model.Coordinate;
import model.CoordinateFactory;

/** A board in the form of a square. */
public class Board2D extends Board {
    /** Creates an empty board with the given side. */
    public Board2D(int size) {
        super(size);
    }

    /** Tells whether a cell is on the board. One that is not 2D is an IllegalArgumentException. */
    @Override
    public boolean checkCoordinate(Coordinate c) {
        if (!(c instanceof Coordinate2D)) {
            throw new IllegalArgumentException(c + " is not a 2D coordinate");
        }
        return IntStream.range(0, 2).map(c::get).allMatch(value -> value >= 0 && value < getSize());
    }

    /** Draws one line for each row. */
    @Override
    public String show(boolean unveil) {
        StringJoiner rows = new StringJoiner("\n");
        for (int y = 0; y < getSize(); y++) {
            StringBuilder row = new StringBuilder();
            for (int x = 0; x < getSize(); x++) {
                row.append(symbolAt(CoordinateFactory.createCoordinate(x, y), unveil));
            }
            rows.add(row);
        }
        return rows.toString();
    }
}
