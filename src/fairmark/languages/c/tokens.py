from fairmark.languages.tree_tokens import TreeTokens

CAPABILITY = TreeTokens(
    grammar="c",
    ignored="comment preproc_include type_qualifier storage_class_specifier",
    names="identifier type_identifier field_identifier statement_identifier",
    literals="string_literal char_literal number_literal",
    blocks="function_definition",
    library="""abs atof atoi calloc ceil exit fabs fclose feof fflush fgetc fgets floor fopen fork fprintf
    fputc fputs fread free fscanf fseek fwrite getc getchar getline isalnum isalpha isdigit islower isspace
    isupper malloc memcmp memcpy memmove memset perror pow printf putchar puts qsort rand realloc round scanf
    snprintf sprintf sqrt srand sscanf strcat strchr strcmp strcpy strdup strlen strncmp strncpy strstr strtok
    strtol tolower toupper""",
)
