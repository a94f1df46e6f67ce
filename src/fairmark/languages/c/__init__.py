"""C, with gcc or clang. All but its facts serve C++ too."""
