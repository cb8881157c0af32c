// Package computepkg reads and hashes Compute packages. It has one file, and imports nothing of ours.
package computepkg

import (
	"archive/tar"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

const maxPackageBytes = 100_000_000

var errPackageTooLarge = errors.New("is over Fastly's limit of 100 MB, packed or unpacked: make it smaller")

// Package is a Compute package, in a file or in base64.
type Package struct{ Filename, Content string }

func (p Package) String() string {
	if p.Filename == "" {
		return "content"
	}
	return fmt.Sprintf("the file %q", p.Filename)
}

// Open streams the packed bytes.
func (p Package) Open() (io.ReadCloser, error) {
	if p.Filename == "" {
		return io.NopCloser(base64.NewDecoder(base64.StdEncoding, strings.NewReader(p.Content))), nil
	}
	return os.Open(p.Filename)
}

// Size returns the number of packed bytes. It fails for a package that cannot be read or is too large.
func (p Package) Size() (int64, error) {
	if p.Filename == "" && p.Content == "" {
		return 0, errors.New("there is no package: set filename or content")
	}
	stream, err := p.Open()
	if err != nil {
		return 0, fmt.Errorf("%w: build the package first, or correct filename", err)
	}
	defer func() { _ = stream.Close() }()
	size, err := io.Copy(io.Discard, io.LimitReader(stream, maxPackageBytes+1))
	if err != nil {
		return 0, fmt.Errorf("%s cannot be read (%w): give a file's path in filename, or its base64 in content", p, err)
	}
	if size > maxPackageBytes {
		return 0, fmt.Errorf("%s %w", p, errPackageTooLarge)
	}
	return size, nil
}

// Hash is Fastly's files_hash: the SHA-512 of the contents of the regular files, joined in the order of their names.
func (p Package) Hash() (string, error) {
	if _, err := p.Size(); err != nil {
		return "", err
	}
	hash, err := p.hashFiles()
	if errors.Is(err, errPackageTooLarge) {
		return "", fmt.Errorf("%s %w", p, err)
	} else if err != nil {
		return "", fmt.Errorf("%s is not a Compute package (%w): give the .tar.gz that the build makes", p, err)
	}
	return hash, nil
}

// hashFiles reads the archive again whenever the next file in name order comes earlier in it, so that no file is held in
// memory.
func (p Package) hashFiles() (string, error) {
	positions := map[string]int{}
	var unpacked int64
	err := p.eachFile(func(position int, header *tar.Header, _ io.Reader) error {
		positions[header.Name] = position
		if unpacked += header.Size; unpacked > maxPackageBytes {
			return errPackageTooLarge
		}
		return nil
	})
	names := slices.Sorted(maps.Keys(positions))
	if err == nil && !slices.ContainsFunc(names, func(name string) bool { return path.Ext(name) == ".wasm" }) {
		err = errors.New("it holds no .wasm file")
	}
	hash := sha512.New()
	for err == nil && len(names) > 0 {
		left := len(names)
		err = p.eachFile(func(position int, _ *tar.Header, content io.Reader) (err error) {
			if len(names) > 0 && positions[names[0]] == position {
				names = names[1:]
				_, err = io.Copy(hash, content)
			}
			return err
		})
		if err == nil && len(names) == left {
			err = errors.New("it changed while being read")
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), err
}

func (p Package) eachFile(visit func(position int, header *tar.Header, content io.Reader) error) error {
	stream, err := p.Open()
	if err != nil {
		return err
	}
	defer func() { _ = stream.Close() }()
	unpacked, err := gzip.NewReader(stream)
	if err != nil {
		return err
	}
	files := tar.NewReader(unpacked)
	for position := 0; ; position++ {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && header.Typeflag == tar.TypeReg {
			err = visit(position, header, files)
		}
		if err != nil {
			return err
		}
	}
}
