package model.ship;

import model.Orientation;

/** A ship of 4 cells. */
public class Battleship extends Ship {
    /** Creates an undamaged battleship. */
    public Battleship(Orientation orientation) {
        super(orientation, 'O', "Battleship");
        shape = new int[][] {
            {0,0,0,0,0,  0,0,1,0,0,  0,0,1,0,0,  0,0,1,0,0,  0,0,1,0,0}, // NORTH
            {0,0,0,0,0,  0,0,0,0,0,  0,1,1,1,1,  0,0,0,0,0,  0,0,0,0,0}, // EAST
            {0,0,0,0,0,  0,0,1,0,0,  0,0,1,0,0,  0,0,1,0,0,  0,0,1,0,0}, // SOUTH
            {0,0,0,0,0,  0,0,0,0,0,  0,1,1,1,1,  0,0,0,0,0,  0,0,0,0,0}, // WEST
        };
    }
}
