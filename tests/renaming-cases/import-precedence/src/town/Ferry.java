package town;

class Ferry { int spanned() { return 3; } }
class List { int spanned() { return 4; } }
class Process { int spanned() { return 5; } }
