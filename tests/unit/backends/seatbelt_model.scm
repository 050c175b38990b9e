; Our model of the SBPL that vaultc writes. Evaluating a profile prints each clause in prefix
; form, a word at a time with its length, for seatbelt_test.cpp to apply. An operation or filter
; that is not defined here is an error.

(define (say word) (display (string-length word)) (display " ") (display word) (newline))
(define (say-all words) (for-each say words))
(define (define-each names make)
  (for-each (lambda (name) (eval `(define ,name ',(make (symbol->string name))) (interaction-environment))) names))

(define-each
  '(default process-fork signal process-info* ipc-posix-sem ipc-posix-shm-read* user-preference-read
    iokit-open mach-lookup sysctl-read sysctl-write pseudo-tty file-ioctl system-fcntl system-socket
    file-read-metadata file-read* file-write* file-write-unlink process-exec file-map-executable
    network-bind network-inbound network-outbound same-sandbox AF_UNIX ip
    process-info-pidinfo ipc-posix-shm* file-clone file-write-create AF_SYSTEM DIRECTORY SYMLINK)
  (lambda (name) name))

(define (never . ignored) '("never"))
(define-each
  '(target ipc-posix-name-prefix iokit-registry-entry-class global-name sysctl-name
    sysctl-name-prefix ioctl-command fcntl-command socket-domain version
    socket-protocol vnode-type extension)
  (lambda (name) never))

(define (literal path) (list "literal" path))
; An address is asked about as "local HOST:PORT" or "remote HOST:PORT".
(define (local kind address) (literal (string-append "local " address)))
(define (remote kind address) (literal (string-append "remote " address)))
(define (subpath path) (list "subpath" path))
(define (regex text) (list "regex" text))
(define (require-not filter) (cons "not" filter))
(define (require-any . filters) (append '("any") (apply append filters) '("end")))
(define (require-all . filters) (append '("all") (apply append filters) '("end")))

(define (keep test items)
  (cond ((null? items) '())
        ((test (car items)) (cons (car items) (keep test (cdr items))))
        (else (keep test (cdr items)))))

(define (clause verb parts)
  (let ((filters (keep pair? parts)))
    (for-each
      (lambda (operation)
        (say-all (list verb operation))
        (say-all (if (null? filters) (require-all) (apply require-any filters))))
      (keep string? parts))))

(define (allow . parts) (clause "allow" parts))
(define (deny . parts) (clause "deny" parts))
