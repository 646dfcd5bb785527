/* Godot for Windows is not packaged, so this loads the extension as it does, with the extension's own folder
 * searched for kartstep.dll, and calls its entry point as a Godot that has none of the functions it needs. */

#include <gdextension_interface.h>
#include <stdio.h>
#include <windows.h>

static int asked = 0;

static GDExtensionInterfaceFunctionPtr find_nothing(const char* name) {
    asked += name != NULL;
    return NULL;
}

int main(int count, char** arguments) {
    const DWORD search = LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32;
    const HMODULE extension = count == 2 ? LoadLibraryExA(arguments[1], NULL, search) : NULL;
    const FARPROC entry = extension != NULL ? GetProcAddress(extension, "kartstep_godot_init") : NULL;
    if (entry == NULL) {
        printf("cannot load the extension: error %lu\n", GetLastError());
        return 1;
    }
    GDExtensionInitialization initialization = {0};
    const GDExtensionBool has_accepted =
        ((GDExtensionInitializationFunction)entry)(find_nothing, NULL, &initialization);
    return !has_accepted && asked > 0 && initialization.initialize != NULL ? 0 : 1;
}
