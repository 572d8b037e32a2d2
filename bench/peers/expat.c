// Benchmark peer: counts duplicate (classname, name) pairs with expat and an open-addressed table.
#include <expat.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct entry {
    char *key;
    uint32_t hash, count;
};

static struct entry *table;
static size_t capacity, records, identities, groups;

static void *must(void *memory) {
    if (memory == NULL) {
        exit(2);
    }
    return memory;
}

static struct entry *find(uint32_t hash, const char *key) {
    size_t i = hash & (capacity - 1);
    while (table[i].key != NULL && (table[i].hash != hash || strcmp(table[i].key, key) != 0)) {
        i = (i + 1) & (capacity - 1);
    }
    return &table[i];
}

static void grow(void) {
    struct entry *old = table;
    const size_t old_capacity = capacity;
    capacity = capacity == 0 ? 1024 : 4 * capacity;
    table = must(calloc(capacity, sizeof *table));
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i].key != NULL) {
            *find(old[i].hash, old[i].key) = old[i];
        }
    }
    free(old);
}

static void add(const char *classname, const char *name) {
    const size_t class_len = strlen(classname), name_len = strlen(name);
    char *key = must(malloc(class_len + name_len + 2));
    memcpy(key, classname, class_len + 1);
    key[class_len] = '\1';
    memcpy(key + class_len + 1, name, name_len + 1);
    uint32_t hash = 2166136261U;
    for (const char *at = key; *at != '\0'; at++) {
        hash = (hash ^ (unsigned char)*at) * 16777619U;
    }
    if (2 * identities >= capacity) {
        grow();
    }
    struct entry *entry = find(hash, key);
    records++;
    if (entry->key == NULL) {
        *entry = (struct entry){key, hash, 1};
        identities++;
    } else {
        groups += ++entry->count == 2;
        free(key);
    }
}

static void start(void *unused, const char *element, const char **attributes) {
    (void)unused;
    if (strcmp(element, "testcase") == 0) {
        const char *classname = "", *name = "";
        for (; *attributes != NULL; attributes += 2) {
            classname = strcmp(*attributes, "classname") == 0 ? attributes[1] : classname;
            name = strcmp(*attributes, "name") == 0 ? attributes[1] : name;
        }
        add(classname, name);
    }
}

int main(int argc, char **argv) {
    enum { CHUNK = 64 << 10 };
    for (int i = 1; i < argc; i++) {
        FILE *file = must(fopen(argv[i], "rb"));
        XML_Parser parser = must(XML_ParserCreate(NULL));
        XML_SetStartElementHandler(parser, start);
        for (int is_last = 0; !is_last;) {
            const size_t len = fread(must(XML_GetBuffer(parser, CHUNK)), 1, CHUNK, file);
            is_last = len < CHUNK;
            if (XML_ParseBuffer(parser, (int)len, is_last) != XML_STATUS_OK) {
                exit(2);
            }
        }
        XML_ParserFree(parser);
        (void)fclose(file);
    }
    return printf("records=%zu identities=%zu collision_groups=%zu\n", records, identities, groups) < 0;
}
