/* A V4L2 camera at /dev/video42, for LD_PRELOAD, so that FFmpeg's own device code runs.
 *
 * It lives in the folder $CAMERA. `picture` there is all that it sends: 640x360, as JPEG or as YUYV.
 * While `unplugged` exists it is gone, and while `stalled` exists it sends nothing. It also drops off
 * the bus for a moment after each $CAMERA_PICTURES pictures, if that is set.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { WIDTH = 640, HEIGHT = 360, FPS = 25, BUFFERS = 16, RAW_BYTES = WIDTH * HEIGHT * 2, SLOT = 1 << 19 };

static char picture[RAW_BYTES];
static long picture_bytes, due_us, sent, asked_in_vain;
static int device = -1, blocks;
static _Atomic char queued[BUFFERS];

static int open_in_folder(const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("CAMERA"), name);
    return syscall(SYS_openat, AT_FDCWD, path, O_RDONLY);
}

static int is(const char *state) {
    int file = open_in_folder(state);
    return file >= 0 && !syscall(SYS_close, file);
}

static int refuse(int reason) {
    errno = reason;
    return -1;
}

static long now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    if (strcmp(path, "/dev/video42")) return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
    if (is("unplugged")) return refuse(ENOENT);
    if (device >= 0) return refuse(EBUSY);
    int file = open_in_folder("picture");
    picture_bytes = read(file, picture, sizeof picture);
    syscall(SYS_close, file);
    blocks = !(flags & O_NONBLOCK);
    device = memfd_create("camera", 0);
    return ftruncate(device, BUFFERS * SLOT) ? -1 : device;
}

int open64(const char *path, int flags, ...) __attribute__((alias("open")));

int close(int file) {
    if (file == device) device = -1;
    return syscall(SYS_close, file);
}

static int give_picture(struct v4l2_buffer *buffer) {
    const char *most = getenv("CAMERA_PICTURES");
    for (;; usleep(2000)) {
        if (is("unplugged") || (most && sent == atoi(most))) return refuse(ENODEV);
        if (!is("stalled") && now_us() >= due_us) break;
        if (++asked_in_vain == 10000) fputs("[camera] polled in a busy loop\n", stderr);
        if (!blocks) return refuse(EAGAIN);
    }
    for (buffer->index = 0; !queued[buffer->index];)
        if (++buffer->index == BUFFERS) return refuse(EINVAL);
    queued[buffer->index] = 0;
    buffer->bytesused = pwrite(device, picture, picture_bytes, buffer->index * SLOT);
    buffer->timestamp = (struct timeval){now_us() / 1000000, now_us() % 1000000};
    due_us = now_us() + 1000000 / FPS;
    sent++;
    return 0;
}

int ioctl(int file, unsigned long request, void *argument) {
    if (file != device || file < 0) return syscall(SYS_ioctl, file, request, argument);
    union {
        unsigned index;
        struct v4l2_capability capability;
        struct v4l2_fmtdesc description;
        struct v4l2_frmsizeenum size;
        struct v4l2_frmivalenum interval;
        struct v4l2_format format;
        struct v4l2_streamparm parameters;
        struct v4l2_requestbuffers buffers;
        struct v4l2_buffer buffer;
    } *it = argument;
    unsigned code = picture_bytes == RAW_BYTES ? V4L2_PIX_FMT_YUYV : V4L2_PIX_FMT_MJPEG;
    switch ((unsigned)request) {
    case VIDIOC_QUERYCAP:
        it->capability = (struct v4l2_capability){
            "uvcvideo", "Stand-in", .capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING};
        return 0;
    case VIDIOC_ENUM_FMT:
        it->description.pixelformat = code;
        break;
    case VIDIOC_ENUM_FRAMESIZES:
        it->size.type = V4L2_FRMSIZE_TYPE_DISCRETE;
        it->size.discrete = (struct v4l2_frmsize_discrete){WIDTH, HEIGHT};
        break;
    case VIDIOC_ENUM_FRAMEINTERVALS:
        it->interval.type = V4L2_FRMIVAL_TYPE_DISCRETE;
        it->interval.discrete = (struct v4l2_fract){1, FPS};
        break;
    case VIDIOC_ENUMINPUT:
        break;
    case VIDIOC_G_INPUT:
        return it->index = 0;
    case VIDIOC_G_FMT:
    case VIDIOC_S_FMT:
        it->format.fmt.pix = (struct v4l2_pix_format){WIDTH, HEIGHT, code, V4L2_FIELD_NONE};
        return 0;
    case VIDIOC_G_PARM:
        it->parameters.parm.capture = (struct v4l2_captureparm){.timeperframe = {1, FPS}};
        return 0;
    case VIDIOC_REQBUFS:
        it->buffers.count = BUFFERS;
        return 0;
    case VIDIOC_QUERYBUF:
        it->buffer.length = SLOT;
        it->buffer.m.offset = it->buffer.index * SLOT;
        return 0;
    case VIDIOC_QBUF:
        queued[it->buffer.index] = 1;
        return 0;
    case VIDIOC_STREAMON:
    case VIDIOC_STREAMOFF:
        return sent = 0;
    case VIDIOC_DQBUF:
        return give_picture(&it->buffer);
    default:
        return refuse(ENOTTY);
    }
    /* Each list has one entry. */
    return it->index ? refuse(EINVAL) : 0;
}
