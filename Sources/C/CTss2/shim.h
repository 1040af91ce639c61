#include <tss2/tss2_esys.h>
#include <tss2/tss2_mu.h>
#include <tss2/tss2_rc.h>
#include <tss2/tss2_tctildr.h>

// Swift does not import macros that are sums.
static const TSS2_RC RC_ATTRIBUTES = TPM2_RC_ATTRIBUTES;
static const TSS2_RC RC_AUTH_UNAVAILABLE = TPM2_RC_AUTH_UNAVAILABLE;
static const TSS2_RC RC_BAD_AUTH = TPM2_RC_BAD_AUTH;
static const TSS2_RC RC_FAILURE = TPM2_RC_FAILURE;
static const TSS2_RC RC_HANDLE = TPM2_RC_HANDLE;
static const TSS2_RC RC_HIERARCHY = TPM2_RC_HIERARCHY;
static const TSS2_RC RC_INTEGRITY = TPM2_RC_INTEGRITY;
static const TSS2_RC RC_NV_SPACE = TPM2_RC_NV_SPACE;
static const TSS2_RC RC_OBJECT_MEMORY = TPM2_RC_OBJECT_MEMORY;
static const TSS2_RC RC_RESERVED_BITS = TPM2_RC_RESERVED_BITS;
static const TSS2_RC RC_SESSION_HANDLES = TPM2_RC_SESSION_HANDLES;
static const TSS2_RC RC_SESSION_MEMORY = TPM2_RC_SESSION_MEMORY;
static const TSS2_RC RC_SIZE = TPM2_RC_SIZE;
