"""Library functions whose calls keep their names, since a copier cannot rename them.

The lists are fixed, so that no added file can change how another is read. They leave out names that
students often give to methods of their own, such as `get`, `add` and `size`.
"""

_JAVA = """abs addAll append asList ceil charAt collect compareTo concat containsKey copyOf endsWith
entrySet equals equalsIgnoreCase exit floor forEach format getOrDefault hasNext hasNextInt hasNextLine
hashCode indexOf isDigit isLetter iterator join keySet lastIndexOf length matches max min next nextBoolean
nextDouble nextFloat nextInt nextLine nextLong nextToken ordinal parseDouble parseFloat parseInt parseLong
poll pow print printf println put random readLine removeAll replace replaceAll requireNonNull round split
sqrt startsWith stream substring toArray toCharArray toLowerCase toString toUpperCase trim valueOf values"""

_PYTHON = """abs all any append bool ceil choice chr deepcopy dict divmod endswith enumerate extend filter
float floor format frozenset getattr hash input int isalpha isdigit isinstance items iter join keys len list
lower lstrip map max min next open ord pow print randint range readline readlines replace repr reversed round
rstrip setdefault sorted split splitlines sqrt startswith str strip sum super tuple type upper values zip"""

LIBRARY_NAMES = {"java": frozenset(_JAVA.encode().split()), "python": frozenset(_PYTHON.encode().split())}
