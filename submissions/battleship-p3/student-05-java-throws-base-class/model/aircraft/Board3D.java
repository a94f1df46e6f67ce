package model.aircraft;

import java.util.StringJoiner;
import java.util.stream.IntStream;

import model.Board;
import model.Coordinate;
import model.CoordinateFactory;

/** A board in the form of a cube. */
public class Board3D extends Board {
    /** Creates an empty board with the given side. */
    public Board3D(int size) {
        super(size);
    }

    /** Tells whether a cell is on the board. One that is not 3D is an IllegalArgumentException. */
    @Override
    public boolean checkCoordinate(Coordinate c) {
        if (!(c instanceof Coordinate3D)) {
            throw new IllegalArgumentException(c + " is not a 3D coordinate");
        }
        return IntStream.range(0, 3).map(c::get).allMatch(value -> value >= 0 && value < getSize());
    }

    /** Draws one line for each row, with the layers side by side. */
    @Override
    public String show(boolean unveil) {
        StringJoiner rows = new StringJoiner("\n");
        for (int y = 0; y < getSize(); y++) {
            StringJoiner panels = new StringJoiner(String.valueOf(Board_SEPARATOR));
            for (int z = 0; z < getSize(); z++) {
                StringBuilder panel = new StringBuilder();
                for (int x = 0; x < getSize(); x++) {
                    panel.append(symbolAt(CoordinateFactory.createCoordinate(x, y, z), unveil));
                }
                panels.add(panel);
            }
            rows.add(panels.toString());
        }
        return rows.toString();
    }
}
