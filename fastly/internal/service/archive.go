package service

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

	"terraform-provider-fastly/fastly/internal/api"
)

const maxPackageBytes = 100_000_000

var errPackageTooLarge = errors.New("is over Fastly's limit of 100 MB, packed or unpacked: make it smaller")

// Archive is a Compute package, in a file or in base64.
type Archive struct{ Filename, Content string }

func (a Archive) String() string {
	if a.Filename == "" {
		return "content"
	}
	return fmt.Sprintf("the file %q", a.Filename)
}

func (a Archive) open() (io.ReadCloser, error) {
	if a.Filename == "" {
		return io.NopCloser(base64.NewDecoder(base64.StdEncoding, strings.NewReader(a.Content))), nil
	}
	return os.Open(a.Filename)
}

// upload streams the package.
func (a Archive) upload() (*api.Upload, error) {
	if a.Filename == "" && a.Content == "" {
		return nil, errors.New("there is no package: set filename or content")
	}
	stream, err := a.open()
	if err != nil {
		return nil, fmt.Errorf("%w: build the package first, or correct filename", err)
	}
	defer func() { _ = stream.Close() }()
	size, err := io.Copy(io.Discard, io.LimitReader(stream, maxPackageBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read (%w): give a file's path in filename, or its base64 in content", a, err)
	}
	if size > maxPackageBytes {
		return nil, fmt.Errorf("%s %w", a, errPackageTooLarge)
	}
	return &api.Upload{Field: "package", Filename: "package.tar.gz", Size: size, Open: a.open}, nil
}

// Hash is Fastly's files_hash: the SHA-512 of the contents of the regular files, joined in the order of their names.
func (a Archive) Hash() (string, error) {
	if _, err := a.upload(); err != nil {
		return "", err
	}
	hash, err := a.hashFiles()
	if errors.Is(err, errPackageTooLarge) {
		return "", fmt.Errorf("%s %w", a, err)
	} else if err != nil {
		return "", fmt.Errorf("%s is not a Compute package (%w): give the .tar.gz that the build makes", a, err)
	}
	return hash, nil
}

// hashFiles goes through the archive as often as its order demands, so that memory stays flat.
func (a Archive) hashFiles() (string, error) {
	positions := map[string]int{}
	var unpacked int64
	err := a.eachFile(func(position int, header *tar.Header, _ io.Reader) error {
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
		err = a.eachFile(func(position int, _ *tar.Header, content io.Reader) (err error) {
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

func (a Archive) eachFile(visit func(position int, header *tar.Header, content io.Reader) error) error {
	stream, err := a.open()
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
