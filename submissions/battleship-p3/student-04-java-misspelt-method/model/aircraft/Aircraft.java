package model.aircraft;

import model.Craft;
import model.Orientation;

/** A craft that flies. */
public abstract class Aircraft extends Craft {
    /** Creates an undamaged aircraft, whose subclass supplies the shape. */
    public Aircraft(Orientation orientation, char symbol, String name) {
        super(orientation, symbol, name);
    }
}
