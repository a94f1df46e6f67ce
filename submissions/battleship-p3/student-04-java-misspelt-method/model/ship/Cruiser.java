package model.ship;

import model.Orientation;

/** A ship of 3 cells. */
public class Cruiser extends Ship {
    /** Creates an undamaged cruiser. */
    public Cruiser(Orientation orientation) {
        super(orientation, 'Ø', "Cruiser");
        shape = new int[][] {
            {0,0,0,0,0,  0,0,1,0,0,  0,0,1,0,0,  0,0,1,0,0,  0,0,0,0,0}, // NORTH
            {0,0,0,0,0,  0,0,0,0,0,  0,1,1,1,0,  0,0,0,0,0,  0,0,0,0,0}, // EAST
            {0,0,0,0,0,  0,0,1,0,0,  0,0,1,0,0,  0,0,1,0,0,  0,0,0,0,0}, // SOUTH
            {0,0,0,0,0,  0,0,0,0,0,  0,1,1,1,0,  0,0,0,0,0,  0,0,0,0,0}, // WEST
        };
    }
}
