#ifndef TOOLS_UTF8_H
#define TOOLS_UTF8_H

/* Some editors start a UTF-8 file with these bytes. */
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

#endif
