/** Anything with a place in the maze. Places are indexes into the maze's text; -1 is away. */
abstract class Figura {
    int lugar = -1;
}
